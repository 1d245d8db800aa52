runtime_sources += files(
  'reflect.c',
)
