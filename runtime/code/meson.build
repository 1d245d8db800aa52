runtime_sources += files(
  'cache.c',
  'code.c',
  'dependency.c',
  'perf_map.c',
  'site_table.c',
  'tally.c',
  'x86_64/veneer.c',
)
