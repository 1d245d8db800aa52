runtime_sources += files(
  'call_traps.c',
  'decode.c',
  'handlers.c',
  'inspect.c',
  'interpreter.c',
  'object_traps.c',
  'operands.c',
  'patch.c',
  'profile_traps.c',
  'resolve_traps.c',
  'resume.c',
  'throw_traps.c',
  'tier_traps.c',
  'translate.c',
)
if get_option('op_trace')
  runtime_sources += files('op_trace.c')
endif
