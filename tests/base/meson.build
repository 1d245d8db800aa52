check_tests += [
  'block_pool',
  'containers',
  ['log', 'scratch.c'],
  ['options', 'scratch.c'],
  ['os', 'scratch.c'],
]
