check_tests += [
  'block_pool',
  'containers',
  'copy',
  'hash_table',
  ['log', 'scratch.c'],
  ['options', 'scratch.c'],
  ['os', 'scratch.c'],
]
