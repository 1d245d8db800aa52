check_tests += [
  ['atomic_file', 'scratch.c'],
  'block_pool',
  'containers',
  'copy',
  'hash_table',
  ['log', 'scratch.c'],
  ['options', 'scratch.c'],
  ['os', 'scratch.c'],
]
