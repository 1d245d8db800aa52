check_tests += [
  'bytecode',
  ['class_file', 'library.c'],
  'fingerprint',
  ['flow', 'library.c'],
  'jar',
  ['mutation', 'stages.c', 'library.c'],
  ['subroutine', 'library.c'],
  'symbol',
  ['verifier', 'library.c'],
]
