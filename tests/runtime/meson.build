check_tests += [
  ['aot_cache', '../base/scratch.c'],
  'safepoint',
  'requests',
  'event',
  'code_cache',
  'fusion',
  'model',
  'site_table',
]

subdir(machine)
