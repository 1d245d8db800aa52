/* Fields: constants where they cannot change, and otherwise loads and stores. */
#include "jit/front/parser.h"
#include "jit/ir/trust.h"

Node *parser_constant_of_slot(Parser *p, BasicType type, Slot value)
{
    if (type == TYPE_OBJECT)
        return compilation_object(p->front->compilation, value.object);
    return builder_new_constant(p->b->graph, ir_type_of_basic(type), value.j);
}

static Node *fold_call_site_target(Parser *p, Node *site, Node *target)
{
    Compilation *compilation = p->front->compilation;
    if (target->op != IR_OBJECT)
        return NULL;
    if (!known_classes[KNOWN_ConstantCallSite] ||
        !class_is_subtype(site->stamp.class, known_classes[KNOWN_ConstantCallSite]))
        compilation_assume(compilation, (Assumption){.kind = ASSUME_CALL_SITE_TARGET,
                                                     .call_site = compilation->objects.at[site->index],
                                                     .handle = compilation->objects.at[target->index]});
    return target;
}

Node *parser_fold_field(Parser *p, Node *base, const Field *field)
{
    Compilation *compilation = p->front->compilation;
    bool is_static = field->access & ACC_STATIC;
    base = unrefined(base);
    if (base->op != IR_OBJECT || !(is_static ? class_is_initialized(field->holder)
                                             : class_is_subtype(base->stamp.class, field->holder)))
        return NULL;
    bool is_target = field->holder == known_classes[KNOWN_CallSite] && !is_static &&
                     field->offset == known_offsets.CallSite_target;
    bool is_final = compilation_trusts_final(compilation, field);
    bool is_stable =
        field->is_stable && (!(field->access & ACC_FINAL) || compilation_assume_sealed(compilation, field));
    if (!is_final && !is_stable && !is_target)
        return NULL;
    Node *constant = trust_read_field(compilation, base, field);
    if (!constant || (!is_final && node_is_constant(constant, 0)))
        return NULL;

    uintptr_t dimensions = strspn(field->descriptor->text, "[");
    if (field->is_stable && dimensions && constant->op == IR_OBJECT)
        map_put(&p->front->stable_dimensions, (uintptr_t)constant, (void *)dimensions);
    return is_target ? fold_call_site_target(p, base, constant) : constant;
}

/* The objects that were stored into a new one. A later load most likely finds the same, and then a call on it
 * can be inlined: that is how a lambda that was handed to a constructor is seen through. */
typedef struct Stored {
    struct Stored *next;
    const Field *field;
    Node *value;
    Block *block; /* of the store */
} Stored;

static void remember_store(Parser *p, Node *base, const Field *field, Node *value)
{
    base = unrefined(base);
    if (base->op != IR_NEW || value->type != IR_REF)
        return;
    Stored *stored = ARENA_NEW(p->b->graph->arena, Stored);
    *stored = (Stored){map_get(&p->front->stored_objects, (uintptr_t)base), field, value, p->b->block};
    map_put(&p->front->stored_objects, (uintptr_t)base, stored);
}

/* Whether `earlier` dominates `block`, in a graph that is still being built. Blocks are numbered as they are
 * made, so a walk backwards that meets a block older than `earlier` has found a path around it. The back
 * edges that are still to come add no such path while the graph is reducible. */
static bool always_follows(Graph *graph, Block *block, const Block *earlier)
{
    Bitset seen = bitset_new(graph->arena, graph->block_count);
    BlockList work = {0};
    ARENA_PUSH(graph->arena, work, block);
    while (work.count) {
        block = VECTOR_POP(work);
        if (block == earlier || bitset_has(seen, block->id))
            continue;
        if (block->id < earlier->id)
            return false;
        bitset_add(seen, block->id);
        VECTOR_EACH (predecessor, block->predecessors)
            ARENA_PUSH(graph->arena, work, *predecessor);
    }
    return true;
}

/* Speculates that a final field of a new object still holds what was stored there, so that the parser goes on
 * with that value's exact class. The guard folds away if the load is later removed. */
static Node *predict_load(Parser *p, Node *base, const Field *field, Node *load)
{
    const Stored *stored = map_get(&p->front->stored_objects, (uintptr_t)unrefined(base));
    while (stored && stored->field != field)
        stored = stored->next;
    if (!stored || !(field->access & ACC_FINAL) || !stored->value->stamp.is_exact ||
        p->front->is_irreducible || parser_has_failed(p, FAILURE_PREDICTED_LOAD) ||
        !always_follows(p->b->graph, p->b->block, stored->block))
        return load;
    parser_speculate(p, build_binary(p->b, IR_EQUAL, load, stored->value), FAILURE_PREDICTED_LOAD);
    return stored->value;
}

Node *parser_load_field(Parser *p, Node *base, const Field *field)
{
    Node *constant = parser_fold_field(p, base, field);
    if (constant) {
        tally_add(p->b->graph, GAIN_CONSTANT_FIELD);
        return constant;
    }
    IrAccess access = compilation_field_access(p->front->compilation, field);
    if (field->holder == known_classes[KNOWN_Reference] && !(field->access & ACC_STATIC) &&
        field->offset == known_offsets.Reference_referent) {
        access.is_referent = true;
        access.order = ORDER_OPAQUE;
    }
    Node *load = build_load(p->b, base, NULL, access);
    if (load->op != IR_LOAD || load->type != IR_REF)
        return load;
    load->stamp = parser_declared_stamp(p, field->holder, field->descriptor->text);
    trust_describe_load(p->front->compilation, field, load);
    return predict_load(p, base, field, load);
}

void parse_field(Parser *p)
{
    Opcode opcode = p->instruction.opcode;
    Field *field = pool_field(p->method, p->instruction.index, opcode);
    bool is_store = opcode == OP_PUTFIELD || opcode == OP_PUTSTATIC;
    /* A store that has never run may have code to invalidate first, which is the interpreter's business. */
    if (!field || (is_store && !seal_admits_writer(field, p->method) && !seal_try_break(field))) {
        parser_deoptimize(p, FAILURE_UNRESOLVED);
        return;
    }
    Node *value = is_store ? parser_narrow_to(p->b, parser_pop(p, descriptor_basic_types[field->type].slots),
                                              field->type)
                           : NULL;
    Node *base;
    if (field->access & ACC_STATIC) {
        parser_check_initialized(p, field->holder);
        base = compilation_object(p->front->compilation, field->holder->mirror);
    } else {
        base = parser_check_not_null(p, parser_pop(p, 1));
    }
    if (!is_store) {
        parser_push(p, parser_load_field(p, base, field));
        return;
    }
    parser_note_effect(
        p, build_store(p->b, base, NULL, compilation_field_access(p->front->compilation, field), value));
    remember_store(p, base, field, value);
}
