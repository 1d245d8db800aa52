check_tests += [
  'code_cache',
  'instruction_end',
  'model',
  'site_table',
]
