defaults:
  - impRL_par
