/* tests/fuzz/target.h: what libFuzzer calls with each input. See docs/testing.md. */
#pragma once
#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The input as far as its first zero byte. The caller frees the result. */
static inline char *input_text(const uint8_t *bytes, size_t size)
{
    return text_format("%.*s", (int)size, (const char *)bytes);
}
