runtime_sources = []
# The launcher puts libjvm.so, and every library that it needs, in the global scope. There a shared zlib would displace
# the copy in a JNI library, and a host's copy would displace it.
runtime_dependencies = [threads, libm, jni, dependency('zlib', static: true)]

subdir('model')
subdir('thread')
subdir('object')
subdir('code')
subdir('sync')
subdir('frame')
subdir('routine')
subdir('aot')
subdir('link')
subdir('interp')
subdir('invoke')
subdir('jni')
subdir('foreign')
subdir('jdk')
subdir('service')
subdir('jvmti')
subdir('recorder')

runtime_library = static_library('runtime', runtime_sources, include_directories: root,
  dependencies: runtime_dependencies)
