runtime_sources += files(
  'downcall.c',
  'moves.c',
  'scoped_memory.c',
  'upcall.c',
  machine / 'trampoline.c',
)
