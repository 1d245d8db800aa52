check_tests += [
  ['passes', 'evaluator.c', 'reader.c', 'subject.c'],
]
