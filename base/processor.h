/* base/processor.h: what the flags need to know of the processor. */
#pragma once

/* As -XX:UseAVX counts: 0 for none, then AVX, AVX2 and AVX-512. */
int processor_vector_level(void);

/* Bytes in the widest vector of integers at that level. */
int processor_vector_size(int level);
