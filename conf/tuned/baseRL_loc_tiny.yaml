defaults:
  - impRL_loc_tiny
