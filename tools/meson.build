# Nothing calls the exports and the tables of builtins from within, so the floors are linked whole.
libjvm = shared_library('jvm', 'libjvm.c', include_directories: root,
  link_whole: [get_variable('jit_library', []), runtime_library, gc_library, classfile_library, base_library],
  dependencies: [runtime_dependencies, cc.find_library('dl')],
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'libjvm.map', '-Wl,-z,noexecstack',
    '-Wl,-z,pack-relative-relocs'],
  link_depends: 'libjvm.map')

# The stamp is a copy of `release`, by which tools/build notices an update whose files have old dates.
custom_target('jdk', output: 'jdk.stamp', build_by_default: true,
  depend_files: [jdk_home / 'release', jdk_home / 'bin/java'],
  command: [files('make-jdk'), jdk_home, libjvm.full_path(), meson.project_build_root() / 'jdk', '@OUTPUT@'])
