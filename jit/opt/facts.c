#include "jit/opt/facts.h"

#include "jit/ir/builder.h"
#include "jit/ir/cfg.h"
#include "jit/ir/fold.h"

/* Something that holds of one value in all the blocks that `block` dominates. */
typedef struct Fact {
    struct Fact *next;
    Block *block;
    Node *anchor; /* for a branch, NULL until one is needed */
    Stamp stamp;
    Node *bound; /* if not NULL, an integer is less than this */
} Fact;

/* So that a huge method takes linear time. */
enum { MOST_FACTS_READ = 24 };

Facts facts_new(Graph *graph)
{
    return (Facts){graph, ARENA_ARRAY(graph->arena, Fact *, graph->node_count), graph->node_count};
}

typedef struct Lesson {
    Facts *facts;
    Block *block;
    Node *guard;
} Lesson;

static void note(const Lesson *lesson, Node *value, Stamp stamp, Node *bound)
{
    value = unrefined(value);
    if (value->id >= lesson->facts->capacity || node_is(value, IS_FLOATING))
        return;
    Fact *fact = ARENA_NEW(lesson->facts->graph->arena, Fact);
    *fact = (Fact){lesson->facts->by_node[value->id], lesson->block, lesson->guard, stamp, bound};
    lesson->facts->by_node[value->id] = fact;
}

/* low + gap <= high, where `gap` is 0 or 1. */
static void note_order(const Lesson *lesson, Node *low, Node *high, int gap, int64_t floor)
{
    if (high->stamp.max > INT64_MIN && low->stamp.min < INT64_MAX) {
        note(lesson, low, stamp_range(floor, high->stamp.max - gap), gap ? high : NULL);
        note(lesson, high, stamp_range(MAX(low->stamp.min, floor) + gap, INT64_MAX), NULL);
    }
}

void facts_learn(Facts *facts, Node *condition, bool truth, Block *block, Node *guard)
{
    Lesson lesson = {facts, block, guard};
    note(&lesson, condition, stamp_range(truth, truth), NULL);
    if (condition->op == IR_INSTANCE_OF && truth)
        note(&lesson, condition->inputs[0], (Stamp){.class = condition->class, .is_non_null = true}, NULL);
    if (condition->op < IR_EQUAL || condition->op > IR_BELOW || type_is_float(condition->inputs[0]->type))
        return;

    Node *x = condition->inputs[0], *y = condition->inputs[1];
    if (condition->op == IR_LESS) {
        note_order(&lesson, truth ? x : y, truth ? y : x, truth, INT64_MIN);
    } else if (condition->op == IR_BELOW) {
        if (truth && y->stamp.min >= 0)
            note_order(&lesson, x, y, 1, 0);
    } else if (y->op != IR_CONSTANT) {
        return;
    } else if (x->type == IR_REF) {
        if (!truth)
            note(&lesson, x, (Stamp){.is_non_null = true}, NULL);
    } else if (truth) {
        note(&lesson, x, y->stamp, NULL);
        if (x->op == IR_CLASS_OF)
            note(&lesson, x->inputs[0],
                 (Stamp){.class = (Class *)y->bits, .is_exact = true, .is_non_null = true}, NULL);
    } else if (y->bits == x->stamp.min && y->bits < INT64_MAX) {
        note(&lesson, x, stamp_range(y->bits + 1, INT64_MAX), NULL);
    }
}

/* One question, and the facts on which its answer rests. Whatever relies on the answer must stay below
 * them. */
typedef struct Inquiry {
    const Facts *facts;
    const Block *block;
    Fact *last_used; /* the last fact that the answer used */
    bool has_several;
} Inquiry;

static void rely_on(Inquiry *inquiry, Fact *fact)
{
    const Fact *other = inquiry->last_used;
    inquiry->has_several |= other && (other->block != fact->block || other->anchor != fact->anchor);
    inquiry->last_used = fact;
}

static Fact *first_fact(const Inquiry *inquiry, Node *value)
{
    value = unrefined(value);
    return value->id < inquiry->facts->capacity ? inquiry->facts->by_node[value->id] : NULL;
}

static Stamp known_stamp(Inquiry *inquiry, Node *value)
{
    Stamp stamp = value->stamp;
    Fact *fact = first_fact(inquiry, value);
    for (int read = 0; fact && read < MOST_FACTS_READ; fact = fact->next, read++) {
        if (!block_dominates(fact->block, inquiry->block))
            continue;
        Stamp old = stamp;
        bool is_news;
        if (value->type == IR_REF) {
            stamp = stamp_narrowed(stamp, fact->stamp);
            is_news = stamp.class != old.class || stamp.is_exact != old.is_exact ||
                      stamp.is_non_null != old.is_non_null;
        } else {
            stamp = stamp_range(MAX(stamp.min, fact->stamp.min), MIN(stamp.max, fact->stamp.max));
            is_news = stamp.min != old.min || stamp.max != old.max;
        }
        if (is_news)
            rely_on(inquiry, fact);
    }
    return stamp;
}

static bool is_known_less(Inquiry *inquiry, Node *x, Node *y)
{
    Fact *fact = first_fact(inquiry, x);
    for (int read = 0; fact && read < MOST_FACTS_READ; fact = fact->next, read++) {
        if (fact->bound && fold_is_same_value(fact->bound, y) &&
            block_dominates(fact->block, inquiry->block)) {
            rely_on(inquiry, fact);
            return true;
        }
    }
    return false;
}

/* The way that hash tables find a bucket: z & (length - 1). */
static bool is_masked_below(Inquiry *inquiry, const Node *x, Node *length)
{
    for (uint32_t i = 0; x->op == IR_AND && i < 2; i++) {
        const Node *mask = x->inputs[i];
        if (mask->op == IR_ADD && mask->inputs[0] == length && node_is_constant(mask->inputs[1], -1))
            return known_stamp(inquiry, length).min > 0;
    }
    return false;
}

static Answer decide_order(Inquiry *inquiry, const Node *condition)
{
    Node *x = condition->inputs[0], *y = condition->inputs[1];
    Stamp a = known_stamp(inquiry, x), b = known_stamp(inquiry, y);
    if (condition->op == IR_EQUAL)
        return a.max < b.min || b.max < a.min ? ANSWER_NO : ANSWER_UNKNOWN;
    if (condition->op == IR_BELOW && (a.min < 0 || b.min < 0))
        return is_masked_below(inquiry, x, y) ? ANSWER_YES : ANSWER_UNKNOWN;
    if (a.max < b.min || is_known_less(inquiry, x, y))
        return ANSWER_YES;
    return a.min >= b.max ? ANSWER_NO : ANSWER_UNKNOWN;
}

static Answer decide(Inquiry *inquiry, Node *condition)
{
    Stamp own = known_stamp(inquiry, condition);
    if (own.min == own.max)
        return own.min ? ANSWER_YES : ANSWER_NO;
    if (condition->op == IR_INSTANCE_OF) {
        Stamp stamp = known_stamp(inquiry, condition->inputs[0]);
        Answer answer = stamp_is_subtype(stamp, condition->class);
        return answer == ANSWER_YES && !stamp.is_non_null ? ANSWER_UNKNOWN : answer;
    }
    if (condition->op < IR_EQUAL || condition->op > IR_BELOW || type_is_float(condition->inputs[0]->type))
        return ANSWER_UNKNOWN;
    if (condition->inputs[0]->type != IR_REF)
        return decide_order(inquiry, condition);
    bool tests_null = condition->inputs[1]->op == IR_CONSTANT;
    return tests_null && known_stamp(inquiry, condition->inputs[0]).is_non_null ? ANSWER_NO : ANSWER_UNKNOWN;
}

static Node *anchor_of(const Facts *facts, Fact *fact)
{
    Builder top = builder_before(facts->graph, block_first_after_phis(fact->block));
    return fact->anchor = fact->anchor ? fact->anchor : build_node(&top, IR_ANCHOR, IR_VOID, 0, NULL);
}

Node *facts_anchor_outside(const Facts *facts, Node *refinement, const Loop *loop)
{
    Inquiry inquiry = {.facts = facts, .block = refinement->block};
    Stamp known = known_stamp(&inquiry, refinement->inputs[0]), claimed = refinement->stamp;
    bool is_proved = (known.is_non_null || !claimed.is_non_null) && (known.is_exact || !claimed.is_exact) &&
                     (!claimed.class || stamp_is_subtype(known, claimed.class) == ANSWER_YES);
    Fact *fact = inquiry.last_used;
    return is_proved && fact && !inquiry.has_several && !loop_contains(loop, fact->block)
               ? anchor_of(facts, fact)
               : NULL;
}

Answer facts_decide(const Facts *facts, Node *condition, Node *at, Node **anchor)
{
    Inquiry inquiry = {.facts = facts, .block = at->block};
    Answer answer = decide(&inquiry, condition);
    if (answer == ANSWER_UNKNOWN || !anchor)
        return answer;
    Fact *fact = inquiry.last_used;
    if (!fact) {
        *anchor = facts->graph->entry_anchor;
    } else if (inquiry.has_several) {
        /* The answer rests on several guards or branches, and a node has only one anchor. Any one of theirs
         * might later be hoisted above the others, so the anchor is this very place. */
        Builder here = builder_before(facts->graph, at);
        *anchor = build_node(&here, IR_ANCHOR, IR_VOID, 0, NULL);
    } else {
        *anchor = anchor_of(facts, fact);
    }
    return answer;
}
