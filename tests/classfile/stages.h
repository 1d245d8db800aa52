/* tests/classfile/stages.h: takes any bytes as far through parsing, verification and analysis as they get. */
#pragma once
#include "base/basics.h"

typedef enum Outcome : uint8_t { MALFORMED, UNVERIFIED, VALID, OUTCOME_COUNT } Outcome;

static inline uint32_t random_below(uint64_t *state, uint32_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % limit;
}

/* `state` picks the options, and the parts to analyse. */
Outcome stages_run(const uint8_t *bytes, uint32_t length, uint64_t *state);
