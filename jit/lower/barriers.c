/* The collector's barriers, as gc/barrier.h defines them. */
#include "jit/lower/expand.h"
#include "runtime/thread/thread.h"

static void remember(Thread *thread, Object *object)
{
    barrier_keep_alive(&thread->mutator, object);
}

static void skip_unless_marking(Builder *b, Join *done)
{
    Node *marking = load_thread(b, MEMORY_U8, offsetof(Thread, mutator.marking));
    join_if(b, done, build_with(b, IR_EQUAL, marking, 0), 0.999F, NULL);
}

static void remember_old_value(Builder *b, const Node *write)
{
    Access access = write->access;
    access.order = ORDER_PLAIN;
    Join done = {0};
    skip_unless_marking(b, &done);
    build_native_call(b, IR_CALL_LEAF, IR_VOID, remember,
                      NODES(build_load(b, write->inputs[0], write->inputs[1], access)));
    join_add(b, &done, NULL);
    join_finish(b, &done);
}

static void mark_card(Builder *b, const Node *write)
{
    Node *slot = build_with(b, IR_ADD, build_node(b, IR_ADDRESS_OF, IR_I64, NODES(write->inputs[0])),
                            write->access.offset);
    if (write->inputs[1])
        slot = build_binary(b, IR_ADD, slot,
                            build_with(b, IR_SHIFT_LEFT, write->inputs[1], write->access.scale));
    Node *cards = build_pointer(b, barrier_layout.cards);
    Node *card = build_with(b, IR_SHIFT_RIGHT_UNSIGNED, slot, CARD_SHIFT);
    Node *is_clean =
        build_with(b, IR_EQUAL, build_load(b, cards, card, runtime_access(MEMORY_U8, 0)), CARD_CLEAN);
    Join done = {0};
    join_if(b, &done, build_not(b, is_clean), 0.99F, NULL);
    build_store(b, cards, card, runtime_access(MEMORY_U8, 0), build_int(b, CARD_DIRTY));
    join_add(b, &done, NULL);
    join_finish(b, &done);
}

Node *expand_reference_write(Builder *b, Node *node)
{
    if (barrier_layout.may_mark)
        remember_old_value(b, node);
    Node *write = build_node(b, node->op, node->type, node->input_count, node->inputs);
    write->access = node->access;
    if (node->inputs[2]->op != IR_CONSTANT) {
        /* Any such store may publish an object, which must be initialised by then. */
        write->access.order = MAX(write->access.order, ORDER_RELEASE);
        mark_card(b, write);
    }
    return write;
}

Node *expand_referent_load(Builder *b, Node *node)
{
    Node *referent = build_load(b, node->inputs[0], node->inputs[1], node->access);
    Join done = {0};
    skip_unless_marking(b, &done);
    build_native_call(b, IR_CALL_LEAF, IR_VOID, remember, NODES(referent));
    join_add(b, &done, NULL);
    join_finish(b, &done);
    return referent;
}
