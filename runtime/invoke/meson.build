runtime_sources += files(
  'basic_invoker.c',
  'conversion.c',
  'field_offset.c',
  'invoke.c',
  'member_name.c',
  'method_type.c',
  'natives.c',
  'shortcut.c',
  'shortcut_concatenation.c',
  'shortcut_lambda.c',
  'shortcut_record.c',
)
