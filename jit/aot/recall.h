/* jit/aot/recall.h: giving the compiler what the AOT cache knows of a method. See docs/aot-design.md.
 *
 * All of it is a hint. Whatever the cache says, these only produce what some run could have:
 *
 * (1) A profile's layout comes from the bytecode, and a context place's from its key.
 * (2) A row names a class only once that is linked and can have instances. Until then its count is among the
 *     others, so that no code speculates that the class will never come.
 * (3) No count of calls is recalled, so a method is as young as this run makes it.
 *
 * Callers are running. Nothing here throws or, unless it says so, reaches a safepoint.
 */
#pragma once
#include "jit/aot/record.h"
#include "jit/ir/compilation.h"
#include "runtime/model/profile.h"

/* Whether there are profiles to recall. It is set before the compiler starts. Without it, the functions below
 * do nothing and find nothing. */
extern bool recall_is_on;

void recall_start(void);

/* An empty record if the cache has none. */
const ClassRecord *recall_class(ClassVersion *version);

/* Its tier is TIER_INTERPRETER if the method was not compiled in training. */
Career recall_career(const Method *method);

bool recall_has_run(const Method *method);

/* Whether a class that overrides the method is still to come. */
bool recall_awaits_override(const Method *method);

/* The method's profile, which is made if it has none. It is frozen if training has filled it. */
Profile *recall_make_profile(Method *method);

/* Gives a method of a linked class its profile's counts and its failures. Each call adds the classes that
 * have come since the last. */
void recall_profile(Method *method);

/* Adds the places of the method's context profile to `profile`. */
void recall_context(Method *method, ContextProfile *profile);

/* Whether the classes that the method's optimised code needed are all initialised. `*met` starts as 0, and
 * saves looking at the same ones again. */
bool recall_needs_are_met(const Method *method, uint32_t *met);

/* Adds to `keys` each lessons_key_of_call that the method's optimised code inlined. False if that is not
 * known. */
bool recall_choices(const Method *method, Map *keys);

/* Resolves what the instruction names, if training did and the program cannot notice. May reach a safepoint.
 */
void recall_resolve(Thread *thread, Method *from, const Instruction *instruction);

/* For -Xlog:aot. */
void recall_report(void);
