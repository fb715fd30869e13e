defaults:
  - impRL_loc_deep
