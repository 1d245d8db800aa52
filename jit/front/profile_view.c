#include "jit/front/profile_view.h"

#include "base/map.h"
#include "jit/ir/transcript.h"
#include "runtime/aot/names.h"

/* The interpreter's profile keeps this weight beside the context profile, since profiling code runs only for
 * moments and may miss a whole phase of the program. Chosen, not measured. */
#define WEIGHT_OF_PROFILE 0.02F

ProfileView profile_view_within(ProfileView caller, uint32_t bci, Method *callee)
{
    /* Most of tier 1's compilations have no use for a context, and are spared naming the callee. */
    if (caller.compilation->tier == TIER_QUICK && !caller.compilation->context_profile)
        return (ProfileView){caller.compilation, callee, 0};
    return (ProfileView){caller.compilation, callee,
                         hash_mix(hash_mix(caller.context, bci + 1), aot_hash_of_method(callee))};
}

/* It is the same in every run. */
static uintptr_t place_key(ProfileView profiles, uint32_t bci)
{
    Instruction instruction = bytecode_read(method_bytecode(profiles.method), bci);
    return context_profile_key(hash_mix(profiles.context, bci + 1), profile_words_for(&instruction));
}

uint32_t profile_view_private_bci(ProfileView profiles, uint32_t bci)
{
    return (uint32_t)(place_key(profiles, bci) >> 34) | 1U << 30;
}

const void *profile_view_method_counts(ProfileView profiles, uint32_t bci)
{
    Profile *profile = profiles.method->profile;
    return profile ? profile_at(profile, bci) : NULL;
}

const void *profile_view_context_counts(ProfileView profiles, uint32_t bci)
{
    const ContextProfile *context_profile = profiles.compilation->context_profile;
    return context_profile ? context_profile_counts(context_profile, place_key(profiles, bci)) : NULL;
}

PlaceCounts profile_view_counts(ProfileView profiles, uint32_t bci, uint32_t word_count)
{
    const void *of_method =
        transcript_counts(profiles.compilation, profile_view_method_counts(profiles, bci), word_count);
    return (PlaceCounts){
        of_method,
        transcript_counts(profiles.compilation, profile_view_context_counts(profiles, bci), word_count)};
}

bool profile_view_is_settled(ProfileView profiles, uint32_t bci)
{
    const ContextProfile *context_profile = profiles.compilation->context_profile;
    return transcript_flag(profiles.compilation, ASK_SETTLED,
                           context_profile &&
                               context_profile_is_settled(context_profile, place_key(profiles, bci)));
}

float profile_view_blend(float profiled, float in_context)
{
    return WEIGHT_OF_PROFILE * profiled + (1 - WEIGHT_OF_PROFILE) * in_context;
}

static float share_taken(const BranchProfile *counts)
{
    float taken = (float)counts->taken + 0.1F, not_taken = (float)counts->not_taken + 0.1F;
    return taken / (taken + not_taken);
}

float profile_view_branch_probability(ProfileView profiles, uint32_t bci)
{
    const BranchProfile *profiled = profile_view_method_counts(profiles, bci),
                        *in_context = profile_view_context_counts(profiles, bci);
    float share = profiled ? share_taken(profiled) : 0.5F;
    if (in_context && in_context->taken + in_context->not_taken >= LEAST_IN_CONTEXT)
        share = in_context->taken && in_context->not_taken
                    ? share_taken(in_context)
                    : profile_view_blend(share, share_taken(in_context));
    share = transcript_float(profiles.compilation, ASK_PROBABILITY, share);
    return MIN(MAX(share, 1e-6F), 1 - 1e-6F);
}

static void *counts_to_fill(ProfileView profiles, uint32_t bci)
{
    const Compilation *compilation = profiles.compilation;
    return context_profile_counts_to_fill(compilation->context_profile, compilation->method->version->space,
                                          place_key(profiles, bci), compilation->is_probe);
}

void profile_view_count(ProfileView profiles, Builder *b, uint32_t bci, uint32_t word)
{
    if (profiles.compilation->tier != TIER_PROFILING)
        return;
    Node *counts = build_pointer(b, counts_to_fill(profiles, bci));
    IrAccess access = runtime_access(MEMORY_I32, word * sizeof(uint32_t));
    build_store(b, counts, NULL, access, build_with(b, IR_ADD, build_load(b, counts, NULL, access), 1));
}

static void note_object(TypeProfile *types, const Object *object)
{
    if (object)
        profile_record_class(types, CONTEXT_TYPE_WIDTH, object_class(object));
    else
        types->nulls++;
}

void profile_view_note_object(ProfileView profiles, Builder *b, uint32_t bci, Node *object)
{
    if (profiles.compilation->tier != TIER_PROFILING)
        return;
    Node *types = build_pointer(b, counts_to_fill(profiles, bci));
    build_native_call(b, IR_CALL_C, IR_VOID, note_object, NODES(types, object))->call.writes = ALIAS_RUNTIME;
}
