runtime_sources += files(
  'class.c',
  'handle.c',
  'intrinsic.c',
  'intrinsic_control.c',
  'known.c',
  'loader.c',
  'metaspace.c',
  'method.c',
  'module.c',
  'pool.c',
  'profile.c',
  'shared_map.c',
)
