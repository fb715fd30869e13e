defaults:
  - impRL_alias
