gc_library = static_library('gc', files(
), include_directories: root, dependencies: threads)
