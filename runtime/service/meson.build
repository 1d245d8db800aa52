runtime_sources += files(
  'deadlock.c',
  'thread_dump.c',
)
