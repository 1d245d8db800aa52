# Each floor lists its Check programs in `check_tests`: 'name' for name_test.c, or ['name', 'helper.c', ...].
# A program links against its own floor and those below, and takes from them only what it uses.
check = dependency('check')
check_main = static_library('check_main', 'check_main.c', include_directories: root, dependencies: check,
  build_by_default: false)
no_hooks = static_library('no_hooks', 'no_hooks.c', include_directories: root, build_by_default: false)

floors = {
  'base': [base_library],
  'classfile': [classfile_library, base_library],
  'gc': [gc_library, base_library],
  'runtime': [runtime_library, no_hooks, gc_library, classfile_library, base_library],
  'jit': [jit_library, runtime_library, no_hooks, gc_library, classfile_library, base_library],
  'tools': [measure_library],
}

check_programs = []
foreach floor, libraries : floors
  check_tests = []
  subdir(floor)
  foreach entry : check_tests
    parts = []
    parts += entry
    sources = []
    foreach part : parts
      sources += floor / (part.endswith('.c') ? part : part + '_test.c')
    endforeach
    name = floor + '_' + parts[0].underscorify()
    program = executable(name, sources, include_directories: root, build_by_default: false,
      c_args: ['-DSTOCK_HOME="@0@"'.format(jdk_home), '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())],
      link_with: [check_main, libraries],
      dependencies: [check, runtime_dependencies])
    test(name, program, timeout: 300)
    check_programs += program
  endforeach
endforeach

subdir('fuzz')
