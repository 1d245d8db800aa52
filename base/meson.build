# The name of the folders that hold this machine's code: see machine.h.
machine = host_machine.cpu_family()
if not import('fs').is_dir(machine)
  error('Kiln has no port to ' + machine)
endif
configure_file(output: 'machine_folder.h', configuration: {'MACHINE_FOLDER': machine})

base_library = static_library('base', files(
  'aot_options.c',
  'arena.c',
  'atomic_file.c',
  'block_pool.c',
  'c_heap.c',
  'cgroup.c',
  'extents.c',
  'fatal.c',
  'console.c',
  'ergonomics.c',
  'flags.c',
  'futex_table.c',
  'hotspot_flags.c',
  'log.c',
  'log_output.c',
  'map.c',
  'method_pattern.c',
  'option_flags.c',
  'option_sources.c',
  'option_spellings.c',
  'options.c',
  'os.c',
  'os_load.c',
  'os_thread.c',
  'own_library.c',
  'release.c',
  'shell.c',
  'text.c',
  'vector.c',
  machine / 'copy.c',
  machine / 'processor.c',
), include_directories: root, dependencies: threads, c_args: '-DKILN_VERSION="@0@"'.format(meson.project_version()))
