runtime_sources += files(
  'aes.c',
  'base64.c',
  'chacha.c',
  'checksum.c',
  'ghash.c',
  'halves.c',
  'hash_blocks.c',
  'sort.c',
)
