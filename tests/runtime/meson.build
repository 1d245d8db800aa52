check_tests += [
  'safepoint',
  'requests',
  'code_cache',
  'fusion',
  'model',
  'site_table',
]

subdir(machine)
