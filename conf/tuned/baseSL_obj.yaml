defaults:
  - impSL_obj
