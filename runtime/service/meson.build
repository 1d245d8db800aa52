runtime_sources += files(
  'flag_beans.c',
  'management.c',
  'memory_beans.c',
  'out_of_memory.c',
  'thread_beans.c',
  'thread_report.c',
  'deadlock.c',
  'thread_dump.c',
)
