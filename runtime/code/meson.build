runtime_sources += files(
  'cache.c',
  'code.c',
  'dependency.c',
  'keeper.c',
  'outcome.c',
  'perf_map.c',
  'site_table.c',
  machine / 'cache.c',
  machine / 'veneer.c',
)
