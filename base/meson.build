base_library = static_library('base', files(
  'arena.c',
  'basics.c',
  'map.c',
  'vector.c',
), include_directories: root, dependencies: threads)
