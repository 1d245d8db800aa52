#include "jit/front/evidence.h"

#include "base/map.h"
#include "runtime/model/metaspace.h"

/* Profiling code runs for moments, and may miss a whole phase of the program. */
#define WEIGHT_OF_PROFILE 0.02F

Evidence evidence_within(Evidence caller, uint32_t bci, Method *callee)
{
    return (Evidence){caller.compilation, callee,
                      hash_mix(hash_mix(caller.context, bci + 1), (uintptr_t)callee)};
}

/* A method may come to have the address of one that was unloaded, so the key also says what counts it needs.
 */
static uintptr_t place_key(Evidence evidence, uint32_t bci)
{
    Instruction instruction = bytecode_read(method_bytecode(evidence.method), bci);
    uint64_t place = hash_mix(evidence.context, bci + 1);
    return hash_mix(place, (uint64_t)instruction.next << 8 | instruction.opcode) | 1;
}

uint32_t evidence_private_bci(Evidence evidence, uint32_t bci)
{
    return (uint32_t)(place_key(evidence, bci) >> 34) | 1U << 30;
}

const void *evidence_profiled(Evidence evidence, uint32_t bci)
{
    Profile *profile = evidence.method->profile;
    return profile ? profile_at(profile, bci) : NULL;
}

const void *evidence_observed(Evidence evidence, uint32_t bci)
{
    const Observation *observation = evidence.compilation->observation;
    return observation ? shared_map_get(&observation->places, place_key(evidence, bci)) : NULL;
}

float evidence_blend(float profiled, float observed)
{
    return WEIGHT_OF_PROFILE * profiled + (1 - WEIGHT_OF_PROFILE) * observed;
}

static float share_taken(const BranchProfile *counts)
{
    float taken = (float)counts->taken + 0.1F, not_taken = (float)counts->not_taken + 0.1F;
    return taken / (taken + not_taken);
}

float evidence_branch_probability(Evidence evidence, uint32_t bci)
{
    const BranchProfile *profiled = evidence_profiled(evidence, bci),
                        *observed = evidence_observed(evidence, bci);
    float share = profiled ? share_taken(profiled) : 0.5F;
    if (observed && observed->taken + observed->not_taken >= LEAST_OBSERVED)
        share = observed->taken && observed->not_taken ? share_taken(observed)
                                                       : evidence_blend(share, share_taken(observed));
    return MIN(MAX(share, 1e-6F), 1 - 1e-6F);
}

/* A `size` of 0 asks for a TypeProfile. */
static void *counts_to_fill(Evidence evidence, uint32_t bci, size_t size)
{
    SharedMap *places = &evidence.compilation->observation->places;
    Metaspace *space = evidence.compilation->method->holder->space;
    uintptr_t key = place_key(evidence, bci);
    void *counts = shared_map_get(places, key);
    return counts ? counts
                  : shared_map_add(places, space, key,
                                   size ? metaspace_alloc(space, size) : profile_new_types(space));
}

void evidence_count(Evidence evidence, Builder *b, uint32_t bci, uint32_t word, uint32_t word_count)
{
    if (evidence.compilation->tier != TIER_PROFILING)
        return;
    uint32_t first_id = b->graph->node_count;
    Node *counts = build_pointer(b, counts_to_fill(evidence, bci, word_count * sizeof(uint32_t)));
    Access access = runtime_access(MEMORY_I32, word * sizeof(uint32_t));
    build_store(b, counts, NULL, access, build_with(b, IR_ADD, build_load(b, counts, NULL, access), 1));
    evidence.compilation->counting_nodes += b->graph->node_count - first_id;
}

static void note_object(TypeProfile *types, const Object *object)
{
    if (object)
        profile_record_class(types, object_class(object));
    else
        types->nulls++;
}

void evidence_note_object(Evidence evidence, Builder *b, uint32_t bci, Node *object)
{
    if (evidence.compilation->tier != TIER_PROFILING)
        return;
    Node *types = build_pointer(b, counts_to_fill(evidence, bci, 0));
    build_native_call(b, IR_CALL_C, IR_VOID, note_object, NODES(types, object))->call.writes = ALIAS_RUNTIME;
}
