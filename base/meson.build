base_library = static_library('base', files(
  'arena.c',
  'basics.c',
  'cgroup.c',
  'flags.c',
  'log.c',
  'log_output.c',
  'map.c',
  'os.c',
  'text.c',
  'vector.c',
), include_directories: root, dependencies: threads)
