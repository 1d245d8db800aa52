# An installation has the shape of a build, tools/ beside jdk/, so the programs find both in the same way.
installation = 'lib/kiln'

# There is a copy of the VM for each width of a reference: see vm.h.
vm_sources = files('aot_parts.c', 'hooks.c', 'vm.c', 'vm_exit.c')
vm_library = static_library('vm', vm_sources, include_directories: root, dependencies: runtime_dependencies)
copies = {'narrow': [vm_library, jit_library, runtime_library, gc_library]}

wide_libraries = {}
if get_option('wide_references')
  # Line numbers are enough for profiles and crash reports, and are quicker to build.
  wide_arguments = ['-DKILN_WIDE_REFS', get_option('assertions') ? [] : '-gline-tables-only']
  foreach floor, sources : {'vm': vm_sources, 'jit': jit_sources, 'runtime': runtime_sources, 'gc': gc_sources}
    wide_libraries += {floor: static_library('wide_' + floor, sources, include_directories: root,
      c_args: [wide_arguments, floor == 'jit' ? jit_arguments : []], dependencies: runtime_dependencies)}
  endforeach
  copies += {'wide': [wide_libraries['vm'], wide_libraries['jit'], wide_libraries['runtime'], wide_libraries['gc']]}
endif

sealed = []
foreach name, libraries : copies
  sealed += custom_target(name + '_vm', input: libraries, output: [name + '_vm.o', name + '_exports.h'],
    command: [find_program('seal-vm'), name, '@OUTPUT@', '@INPUT@'])
endforeach

libjvm = shared_library('jvm', 'exports.c', 'java_home.c', 'libjvm.c', sealed, include_directories: root,
  link_whole: [classfile_library, base_library],
  dependencies: [runtime_dependencies, cc.find_library('dl')],
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'libjvm.map', '-Wl,-z,noexecstack', '-Wl,--build-id',
    '-Wl,-z,start-stop-visibility=hidden', sanitizer_runtime],
  link_depends: 'libjvm.map', install: true, install_dir: installation / 'tools')

# It lies beside libjvm.so, which looks for it there. No option of the build changes it.
custom_target(llvm_library, output: llvm_library, build_by_default: true,
  depend_files: ['../jit/llvm/library/stand_ins.c', '../jit/llvm/llvm_api.h', '../jit/llvm' / machine / 'target.h',
    llvm_headers / 'llvm/Config/llvm-config.h'],
  command: [find_program('../jit/llvm/library/link'), '@OUTPUT@', {'x86_64': 'X86'}[machine], cc.cmd_array(), '-std=gnu2x',
    '-D_GNU_SOURCE', '-I' + meson.project_source_root(), '-I' + meson.project_build_root(), '-isystem', llvm_headers],
  install: true, install_dir: installation / 'tools')

# `kiln --jdk` runs make-jdk, which looks beside itself for libjvm.so and these. So does the plugin for jlink.
fs = import('fs')
beside = {'install': true, 'install_dir': installation / 'tools'}
make_jdk = fs.copyfile('make-jdk', kwargs: beside)
image_tool = fs.copyfile('image/image-tool', kwargs: beside)
release = configure_file(input: 'release.in', output: 'release', configuration: {'VERSION': meson.project_version()}, kwargs: beside)
custom_target(input: 'image/KilnPlugin.java', output: 'kiln-jlink.jar', kwargs: beside,
  command: [find_program('image/build-plugin'), jdk_home, '@INPUT@', '@OUTPUT@'])
# The packages are those whose code is in libjvm.so and in Kiln's LLVM.
custom_target(output: 'licences', capture: true, kwargs: beside,
  command: [find_program('gather-licences'), '--kiln', 'llvm-22-dev', 'libstdc++6', 'zlib1g-dev', 'libdeflate-dev'])

# The stamp is a copy of the stock `release`, by which tools/build notices an update whose files have old dates.
custom_target('jdk', output: 'jdk.stamp', build_by_default: true,
  depends: [make_jdk, image_tool], depend_files: [release, jdk_home / 'release', jdk_home / 'bin/java'],
  command: ['sh', '-c', '"$0" "$@" && cp "$1/release" "$2/tools/jdk.stamp"',
    make_jdk, jdk_home, meson.project_build_root(), sanitizer_runtime])
meson.add_install_script('sh', '-c', 'to=$MESON_INSTALL_DESTDIR_PREFIX/$1; "$to/tools/make-jdk" "$0" "$to"',
  jdk_home, installation)

home_library = static_library('home', 'home.c', include_directories: root,
  c_args: '-DSANITIZER_RUNTIME="@0@"'.format(''.join(sanitizer_runtime)))

glib = dependency('glib-2.0', version: '>=2.70', include_type: 'system')
measure_library = static_library('measure', include_directories: root, dependencies: [glib, libm],
  link_with: home_library, sources: [
  'measure/caveat.c',
  'measure/child.c',
  'measure/host.c',
  'measure/java_arguments.c',
  'measure/jvm.c',
  'measure/keeper.c',
  'measure/launch.c',
  'measure/output.c',
  'measure/pattern.c',
  'measure/program.c',
  'measure/quantity.c',
  'measure/readiness.c',
  'measure/run.c',
  'measure/scratch.c',
  'measure/service.c',
  'measure/statistics.c',
  'measure/steady.c',
  'measure/vm_log.c',
])
measure = declare_dependency(link_with: measure_library, dependencies: [glib, libm])

kiln_version = declare_dependency(compile_args: '-DKILN_VERSION="@0@"'.format(meson.project_version()))
programs = {
  'kiln': [['kiln.c'], [declare_dependency(link_with: home_library)]],
  'kiln-bench': [['bench/changes.c', 'bench/json.c', 'bench/json_reader.c', 'bench/main.c', 'bench/page.c',
    'bench/plan.c', 'bench/plots.c', 'bench/svg.c', 'bench/table.c', 'bench/text.c'],
    [measure, dependency('jansson'), kiln_version]],
  'kiln-tune': [['tune/advice.c', 'tune/goal.c', 'tune/knobs.c', 'tune/main.c', 'tune/search.c'], [measure]],
}
foreach name, parts : programs
  executable(name, parts[0], include_directories: root, dependencies: parts[1],
    install: true, install_dir: installation / 'tools')
  install_symlink(name, install_dir: 'bin', pointing_to: '..' / installation / 'tools' / name)
  install_man('man' / name + '.1')
endforeach

install_subdir('../docs', install_dir: get_option('datadir') / 'doc/kiln')
install_data('../README.md', '../CHANGELOG.md', install_dir: get_option('datadir') / 'doc/kiln')
