/* jit/ir/context_profile.h: what a method's profiling code has seen, for each place within what it inlined.
 *
 * The interpreter's profile mixes all of a method's callers, and dates from its first calls. This one is
 * taken just before it is optimised, and tells apart the copies of an inlined method. A place has the same
 * counts as in a Profile, and is named by a hash of the calls that lead to it.
 *
 * Once the method is optimised, its places may be counted again from time to time. Such a recount goes into
 * counts of its own, which the compiler does not see unless they are adopted.
 *
 * Any thread may call these, while others count. Those that work on a recount need a running thread, since
 * they touch classes that a safepoint may unload. None reaches a safepoint.
 */
#pragma once
#include "runtime/model/shared_map.h"

typedef struct ContextProfile {
    SharedMap places;
} ContextProfile;

/* A place's key ends in its profile_words_for, so whatever is found under a key has the right layout. */
static inline uintptr_t context_profile_key(uint64_t hash, uint32_t word_count)
{
    return (hash | 1) << 16 | word_count;
}

static inline uint32_t context_profile_words_of(uintptr_t key)
{
    return (uint16_t)key;
}

/* NULL if no profiling code has had this place. */
const void *context_profile_counts(const ContextProfile *profile, uintptr_t key);

/* Whether the place's counts are so many, and were taken over so long, that a way which they lack is most
 * likely out of use, even if the interpreter once saw it. */
bool context_profile_is_settled(const ContextProfile *profile, uintptr_t key);
void context_profile_settle(ContextProfile *profile, uintptr_t key);

/* Whether any of the place's counts is above zero. */
bool context_profile_was_reached(const ContextProfile *profile, uintptr_t key);

/* Where profiling code is to count. */
void *context_profile_counts_to_fill(ContextProfile *profile, Metaspace *space, uintptr_t key,
                                     bool is_recount);

void context_profile_begin_recount(ContextProfile *profile);

/* The share of the recount that the counts would not have led one to expect. If the counts are `outdated`,
 * what they have and the recount lacks is unexpected too. The result may exceed 1. */
float context_profile_drift(const ContextProfile *profile, bool are_outdated);

/* Adds the recount to the counts. If they are outdated, it replaces them wherever it is ample. */
void context_profile_adopt_recount(ContextProfile *profile, bool are_outdated);

/* Counts of runs. Higher ones make fewer speculations fail, and fewer be made. Chosen, not measured. */
enum {
    LEAST_IN_CONTEXT = 30,  /* before the context profile counts at all */
    AMPLE_IN_CONTEXT = 600, /* before code speculates on it, against the interpreter's profile */
};
