runtime_sources += files(
  'archive.c',
  'assertions.c',
  'counters.c',
  'libraries.c',
  'system.c',
)
