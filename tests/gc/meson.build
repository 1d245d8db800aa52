check_tests += [
  ['heap', 'toy.c'],
  ['shadow', 'toy.c'],
]
