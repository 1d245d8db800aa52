library = ['library.c', '../../runtime/link/jimage.c']
check_tests += [
  'bytecode',
  ['class_file'] + library,
  'fingerprint',
  ['flow'] + library,
  ['mutation', 'stages.c'] + library,
  ['subroutine'] + library,
  'symbol',
  ['verifier'] + library,
]
