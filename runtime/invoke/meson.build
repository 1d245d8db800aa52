runtime_sources += files(
  'basic_invoker.c',
  'invoke.c',
  'member_name.c',
  'method_type.c',
  'natives.c',
)
