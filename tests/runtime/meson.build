check_tests += [
  'safepoint',
  'requests',
  'code_cache',
  'fusion',
  'instruction_end',
  'model',
  'site_table',
]
