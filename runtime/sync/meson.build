runtime_sources += files(
  'bias.c',
  'entrant.c',
  'java_thread.c',
  'lock.c',
  'lock_log.c',
  'mark.c',
  'monitor.c',
  'monitor_table.c',
  'wait.c',
)
