runtime_sources += files(
  'arrays.c',
  'binding.c',
  'calls.c',
  'check.c',
  'classes.c',
  'exceptions.c',
  'fields.c',
  'invocation.c',
  'mangle.c',
  'native_call.c',
  'objects.c',
  'strings.c',
)
