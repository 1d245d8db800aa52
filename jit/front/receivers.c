#include "jit/front/receivers.h"

#include "jit/ir/transcript.h"
#include "runtime/aot/names.h"

static Receivers sort_rows(const TypeProfile *types, uint32_t width, Stamp stamp)
{
    if (!types)
        return (Receivers){0};
    Receivers receivers = {0};
    for (uint32_t i = 0; i < width; i++) {
        TypeRow row = profile_read_row(types, i);
        Receiver receiver = {(Class *)(uintptr_t)row.class, (float)MAX(row.count, 1U)};
        /* Other callers of an inlined method bring classes that cannot come here. */
        if (!receiver.class || (stamp.class && !class_is_subtype(receiver.class, stamp.class)))
            continue;
        uint32_t at = receivers.count++;
        for (; at > 0 && receivers.seen[at - 1].count < receiver.count; at--)
            receivers.seen[at] = receivers.seen[at - 1];
        receivers.seen[at] = receiver;
    }
    receivers.others = (float)types->others;
    receivers.has_nulls = types->nulls > 0;
    return receivers;
}

Receivers receivers_of_all_callers(const Parser *p)
{
    return sort_rows(profile_view_method_counts(p->profiles, p->instruction.bci), PROFILE_TYPE_WIDTH,
                     (Stamp){0});
}

static uint64_t total_of(const TypeProfile *in_context)
{
    uint64_t total = in_context->others;
    for (uint32_t i = 0; i < CONTEXT_TYPE_WIDTH; i++)
        total += in_context->rows[i].count;
    return total;
}

static uint32_t private_bci(const Parser *p)
{
    return profile_view_private_bci(p->profiles, p->instruction.bci);
}

static Receivers read_profiles(Parser *p, Node *object)
{
    uint32_t bci = p->instruction.bci;
    Receivers receivers =
        sort_rows(profile_view_method_counts(p->profiles, bci), PROFILE_TYPE_WIDTH, object->stamp);
    receivers.may_speculate =
        !compilation_heeds_failure(p->front->compilation, p->method, bci, FAILURE_RECEIVER);
    if (receivers.may_speculate && receivers.count == 1 && receivers.others == 0)
        return receivers;

    profile_view_note_object(p->profiles, p->b, bci, object);
    const TypeProfile *in_context = profile_view_context_counts(p->profiles, bci);
    receivers.is_unwatched = !in_context;
    if (!in_context || total_of(in_context) < LEAST_IN_CONTEXT)
        return receivers;
    Receivers here = sort_rows(in_context, CONTEXT_TYPE_WIDTH, object->stamp);
    here.has_nulls |= receivers.has_nulls;
    here.is_private = true;
    here.may_speculate = p->front->compilation->trusts_context_profile &&
                         total_of(in_context) >= AMPLE_IN_CONTEXT &&
                         !compilation_heeds_failure(p->front->compilation, p->front->compilation->method,
                                                    private_bci(p), FAILURE_RECEIVER);
    /* If the context profile allows no speculation, the classes that it lacks would need a virtual call. A
     * speculation on the one or two classes that all callers have seen is better than that. */
    return !here.may_speculate && receivers.may_speculate && receivers.others == 0 && receivers.count <= 2
               ? receivers
               : here;
}

/* A class of this run for a name in the transcript, other than those in `taken`. It is such as a profile
 * could hold. */
static Class *find_receiver(const Parser *p, AotName name, Stamp stamp, const Receiver *taken, uint32_t count)
{
    Class *class;
    for (uint32_t skipped = 0; (class = aot_find_class(name, p->method->holder->loader, skipped));
         skipped++) {
        bool is_possible = class_is_array(class) || (class->state >= CLASS_LINKED &&
                                                     !(class->access & (ACC_ABSTRACT | ACC_INTERFACE)));
        for (uint32_t i = 0; i < count; i++)
            is_possible &= taken[i].class != class;
        if (is_possible && (!stamp.class || class_is_subtype(class, stamp.class)))
            break;
    }
    return class;
}

static Receivers transcribe(const Parser *p, Receivers receivers, Stamp stamp)
{
    Compilation *compilation = p->front->compilation;
    uint64_t count = transcript_number(compilation, ASK_RECEIVERS, receivers.count);
    receivers.count = (uint32_t)MIN(count, COUNT_OF(receivers.seen));
    for (uint32_t i = 0; i < receivers.count; i++) {
        Receiver *receiver = &receivers.seen[i];
        AotName name =
            transcript_number(compilation, ASK_RECEIVERS,
                              transcript_is_replay(compilation) ? 0 : aot_name_of_class(receiver->class));
        receiver->count = transcript_float(compilation, ASK_RECEIVERS, receiver->count);
        if (transcript_is_replay(compilation) &&
            !(receiver->class = find_receiver(p, name, stamp, receivers.seen, i))) {
            compilation->failure = compilation->failure ?: "a class that it met in training is missing";
            return (Receivers){0};
        }
    }
    receivers.others = transcript_float(compilation, ASK_RECEIVERS, receivers.others);
    bool *findings[] = {&receivers.has_nulls, &receivers.may_speculate, &receivers.is_private};
    for (size_t i = 0; i < COUNT_OF(findings); i++)
        *findings[i] = transcript_flag(compilation, ASK_RECEIVERS, *findings[i]);
    return receivers;
}

Receivers receivers_of(Parser *p, Node *object)
{
    Compilation *compilation = p->front->compilation;
    Receivers receivers = read_profiles(p, object);
    if (compilation->transcript)
        receivers = transcribe(p, receivers, object->stamp);
    for (uint32_t i = 0; i < receivers.count; i++)
        compilation_hold_class(compilation, receivers.seen[i].class);
    return receivers;
}

Node *receivers_speculate(Parser *p, const Receivers *receivers, Node *condition)
{
    Node *guard = parser_speculate(p, condition, FAILURE_RECEIVER);
    if (receivers->is_private && guard->op == IR_GUARD) {
        guard->exit.method = p->front->compilation->method;
        guard->exit.bci = private_bci(p);
        tally_add(p->b->graph, GAIN_CONTEXT_SPECULATION);
    }
    return guard;
}

Node *receivers_speculate_on_first(Parser *p, const Receivers *receivers, Node *object)
{
    Class *class = receivers->seen[0].class;
    Node *is_that = build_is_pointer(p->b, build_unary(p->b, IR_CLASS_OF, IR_I64, object), class);
    return parser_refine_in_frame(p, object, receivers_speculate(p, receivers, is_that),
                                  (Stamp){.class = class, .is_exact = true});
}
