check_tests += [
  ['heap', 'toy.c'],
  ['shadow', 'toy.c'],
  ['sizing', 'toy.c'],
]
