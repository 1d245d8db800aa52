jit_sources += files(
  'allocator.c',
  'division.c',
  'edges.c',
  'quick.c',
  'schedule.c',
)

subdir(machine)
