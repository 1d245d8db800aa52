check_tests += [
  'code_cache',
  'instruction_end',
  'site_table',
]
