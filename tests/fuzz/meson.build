targets = {
  'attach': ['../../runtime/service/attach_request.c', '../../runtime/service/command_line.c'],
  'cache': ['cache_entries.c', '../../jit/aot/record.c', '../../jit/llvm/image.c',
    '../../runtime/link/verdict_entry.c', '../../runtime/aot/file.c', '../../runtime/aot/key.c', '../../runtime/aot/stream.c',
    '../../runtime/routine' / machine / 'checksum.c', '../../runtime/routine' / machine / 'hash_blocks.c'],
  'classes': ['../classfile/library.c', '../classfile/stages.c'],
  'log': ['sandbox.c'],
  'options': ['sandbox.c'],
}
sandbox_wraps = ['-Wl,--wrap=text_read_file,--wrap=log_output_open,--wrap=options_abort_start,--wrap=exit']
foreach name, sources : targets
  wraps = 'sandbox.c' in sources ? sandbox_wraps : []
  executable(name, name + '.c', sources, include_directories: root, build_by_default: false,
    c_args: '-DSTOCK_HOME="@0@"'.format(jdk_home), link_args: ['-fsanitize=fuzzer', wraps],
    link_with: [classfile_library, base_library], dependencies: [check, runtime_dependencies])
endforeach
