runtime_sources += files(
  'arrays.c',
  'big_integers.c',
  'ciphers.c',
  'digests.c',
  'elementary.c',
  'encodings.c',
  'natives.c',
  'remainder.c',
  'routine.c',
  'strings.c',
)

subdir(machine)
