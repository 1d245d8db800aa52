check_tests += [
  'safepoint',
  'requests',
  'code_cache',
  'instruction_end',
  'model',
  'site_table',
]
