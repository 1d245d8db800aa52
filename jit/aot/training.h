/* jit/aot/training.h: putting what a run has learned of its methods in the AOT cache.
 *
 * Profiles are read as they stand, so the program pays nothing for this until the cache is written.
 *
 * (1) Of twins (see runtime/aot/names.h), the one that has run the most stands for all, dead or alive.
 * (2) A record holds counts and names, and no value that the program has computed.
 */
#pragma once
#include "jit/aot/lessons.h"
#include "jit/aot/record.h"
#include "jit/ir/context_profile.h"
#include "runtime/thread/thread.h"

/* What the tier policy knows of a method. Either pointer may be NULL. */
typedef struct Experience {
    Career career;
    uint32_t heat;
    const ContextProfile *context_profile;
    const KeptLessons *lessons;
} Experience;

typedef Experience ExperienceOf(const Method *method);

/* These two are as an AotPart's `gather` and `unload`. */
void training_gather(Thread *thread, ExperienceOf *experience_of);
void training_save_doomed(Class *class, ExperienceOf *experience_of);
