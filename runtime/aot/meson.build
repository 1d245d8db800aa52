runtime_sources += files(
  'class_key.c',
  'file.c',
  'footprint.c',
  'input.c',
  'key.c',
  'names.c',
  'origin.c',
  'output.c',
  'part.c',
  'roster.c',
  'stream.c',
)
