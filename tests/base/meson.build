check_tests += [
  'block_pool',
  'containers',
  'copy',
  ['log', 'scratch.c'],
  ['options', 'scratch.c'],
  ['os', 'scratch.c'],
]
