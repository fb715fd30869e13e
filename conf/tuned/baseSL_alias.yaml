defaults:
  - impSL_alias
