defaults:
  - impSL_loc_deep
