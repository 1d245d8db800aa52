runtime_sources += files(
  'adapter.c',
  'backtrace.c',
  'compiled.c',
  'crash.c',
  'deoptimize.c',
  'fault.c',
  'rematerialize.c',
  'unwind.c',
  'walk.c',
  'x86_64/context.c',
  'x86_64/stubs.c',
)
