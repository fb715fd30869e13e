defaults:
  - impSL_par
