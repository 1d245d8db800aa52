/* base/processor.h: what the flags and the compiler need to know of the processor. */
#pragma once
#include <stddef.h>

/* As -XX:UseAVX counts: 0 for none, then AVX, AVX2 and AVX-512. */
int processor_vector_level(void);

/* Bytes in the widest vector of integers at that level. */
int processor_vector_size(int level);

/* Operations for which only some processors have an instruction. */
typedef enum ProcessorFeature {
    PROCESSOR_BIT_COUNT,
    PROCESSOR_LEADING_ZEROS,
    PROCESSOR_TRAILING_ZEROS,
    PROCESSOR_FMA,
    PROCESSOR_ROUNDING,      /* floor, ceil and rint */
    PROCESSOR_BIT_GATHERING, /* compressing and expanding bits under a mask */
    PROCESSOR_HALF_FLOATS,   /* converting to and from binary16 */
} ProcessorFeature;

bool processor_has(ProcessorFeature feature);

/* The same text for two processors only if each can run all code that was compiled for the other. */
void processor_describe(char *text, size_t size);
