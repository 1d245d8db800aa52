runtime_sources = []
runtime_dependencies = [threads, libm, jni, dependency('libffi'), dependency('zlib')]

subdir('model')
subdir('thread')
subdir('object')
subdir('code')
subdir('sync')
subdir('frame')
subdir('routine')
subdir('link')
subdir('interp')
subdir('invoke')
subdir('jni')
subdir('jdk')
subdir('service')

runtime_library = static_library('runtime', runtime_sources, include_directories: root,
  dependencies: runtime_dependencies)
