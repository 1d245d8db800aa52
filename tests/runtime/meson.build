check_tests += [
  'safepoint',
  'code_cache',
  'instruction_end',
  'model',
  'site_table',
]
