check_tests += [
  'containers',
  ['log', 'scratch.c'],
  ['options', 'scratch.c'],
  ['os', 'scratch.c'],
]
