/* jit/front/profile_view.h: the profiles that apply to one inlined copy of a method. There are two: the
 * interpreter's, which all callers share, and the context profile, which tier 2 records for this copy
 * alone. */
#pragma once
#include "jit/ir/builder.h"
#include "jit/ir/compilation.h"

typedef struct ProfileView {
    Compilation *compilation;
    Method *method;
    uint64_t context; /* names the calls that lead here */
} ProfileView;

/* Of a method that is inlined at `bci`. */
ProfileView profile_view_within(ProfileView caller, uint32_t bci, Method *callee);

/* The interpreter's counts for the instruction, and those of profiling code. Either may be NULL. The caller
 * transcribes what it makes of them: see ir/transcript.h. */
const void *profile_view_method_counts(ProfileView profiles, uint32_t bci);
const void *profile_view_context_counts(ProfileView profiles, uint32_t bci);

typedef struct PlaceCounts {
    const void *of_method, *in_context;
} PlaceCounts;

/* Both, transcribed, for a branch or a switch. */
PlaceCounts profile_view_counts(ProfileView profiles, uint32_t bci, uint32_t word_count);

/* See context_profile_is_settled. */
bool profile_view_is_settled(ProfileView profiles, uint32_t bci);

/* The chance that the conditional branch is taken: never quite 0 or 1. */
float profile_view_branch_probability(ProfileView profiles, uint32_t bci);

/* Blends the shares that the two profiles give to one way out of an instruction. */
float profile_view_blend(float profiled, float in_context);

/* A made-up bci, under which a failed speculation at this instruction is noted in the method being compiled.
 * It is different for each inlined copy, so one copy's failure does not stop the others from speculating. */
uint32_t profile_view_private_bci(ProfileView profiles, uint32_t bci);

/* In profiling code, these count a pass through here in one of the instruction's words, and note
 * an object in its TypeProfile. In other code they build nothing. */
void profile_view_count(ProfileView profiles, Builder *b, uint32_t bci, uint32_t word);
void profile_view_note_object(ProfileView profiles, Builder *b, uint32_t bci, Node *object);

/* With fewer runs than this, a count of zero says little. Chosen, not measured. */
enum { LEAST_PROFILED = 12 };
