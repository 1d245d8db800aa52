runtime_sources += files(
  'archive.c',
  'assertions.c',
  'counters.c',
  'libraries.c',
  'objects.c',
  'scoped_memory.c',
  'signals.c',
  'system.c',
  'threads.c',
  'unsafe.c',
  'unsafe_memory.c',
)
