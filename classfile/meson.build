classfile_library = static_library('classfile', files(
), include_directories: root, dependencies: threads)
