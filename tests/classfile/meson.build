library = ['library.c', '../../runtime/link/jimage.c']
check_tests += [
  'bytecode',
  ['class_file'] + library,
  ['flow'] + library,
  ['mutation'] + library,
  ['subroutine'] + library,
  'symbol',
  ['verifier'] + library,
]
