runtime_sources += files(
  'aes.c',
  'base64.c',
  'checksum.c',
  'ghash.c',
  'halves.c',
  'hash_blocks.c',
)
