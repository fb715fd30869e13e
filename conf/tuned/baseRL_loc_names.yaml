defaults:
  - impRL_loc_names
