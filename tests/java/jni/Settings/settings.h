#pragma once
#include <stdint.h>

/* MXCSR's control bits */
enum { IEEE = 0x1f80, FLUSHING = IEEE | 0x8040, UPWARD = IEEE | 0x4000, TRAPPING = IEEE & ~0x680 };

void set_settings(unsigned mode, uintptr_t gs);
int has_settings(unsigned mode, uintptr_t gs);
