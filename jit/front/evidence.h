/* jit/front/evidence.h: what the profiles say of one inlined copy of a method. */
#pragma once
#include "jit/ir/builder.h"
#include "jit/ir/compilation.h"

typedef struct Evidence {
    Compilation *compilation;
    Method *method;
    uint64_t context; /* names the calls that lead here */
} Evidence;

/* Of a method that is inlined at `bci`. */
Evidence evidence_within(Evidence caller, uint32_t bci, Method *callee);

/* The interpreter's counts for the instruction, and those of profiling code. Either may be NULL. */
const void *evidence_profiled(Evidence evidence, uint32_t bci);
const void *evidence_observed(Evidence evidence, uint32_t bci);

/* The chance that the conditional branch is taken: never quite 0 or 1. */
float evidence_branch_probability(Evidence evidence, uint32_t bci);

/* Blends the shares that the two profiles give to one way out of an instruction. */
float evidence_blend(float profiled, float observed);

/* Stands for the instruction, in this copy alone, among the failures of the method being compiled. */
uint32_t evidence_private_bci(Evidence evidence, uint32_t bci);

/* In profiling code, these count a pass through here in one of the instruction's `word_count` words, and note
 * an object in its TypeProfile. In other code they build nothing. */
void evidence_count(Evidence evidence, Builder *b, uint32_t bci, uint32_t word, uint32_t word_count);
void evidence_note_object(Evidence evidence, Builder *b, uint32_t bci, Node *object);

enum {
    LEAST_PROFILED = 12,  /* with fewer runs than this, a count of zero says little */
    LEAST_OBSERVED = 30,  /* before an observation counts at all */
    AMPLY_OBSERVED = 600, /* before it is bet on against the interpreter's profile */
};
