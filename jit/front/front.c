/* Starts a parser: for the compilation's own method, at its entry or in a loop, or for an inlined one. */
#include "jit/front/front.h"

#include "classfile/retention.h"
#include "jit/aot/lessons.h"
#include "jit/aot/recall.h"
#include "jit/front/invoke.h"
#include "jit/ir/clean.h"
#include "jit/ir/transcript.h"

Plan *invoke_plan_of(Front *front, Method *method)
{
    Plan *plan = map_get(&front->plans, (uintptr_t)method);
    if (!plan) {
        recall_profile(method);
        plan = plan_method(&front->compilation->arena,
                           (ProfileView){front->compilation, method, (uintptr_t)method}, 0);
        map_put(&front->plans, (uintptr_t)method, plan);
    }
    return plan;
}

static Parser parser_new(Front *front, ProfileView profiles, uint32_t entry_bci)
{
    Method *method = profiles.method;
    Plan *plan = entry_bci ? NULL : invoke_plan_of(front, method);
    if (!plan || (plan->has_loops &&
                  transcript_flag(front->compilation, ASK_COUNTS, front->compilation->context_profile)))
        plan = plan_method(&front->compilation->arena, profiles, entry_bci);
    const Bytecode *code = plan->flow->code;
    front->compilation->has_scoped_access |= (method->traits & METHOD_SCOPED) != 0;
    return (Parser){.front = front,
                    .b = &front->builder,
                    .method = method,
                    .code = code,
                    .plan = plan,
                    .profiles = profiles,
                    .values.slots =
                        ARENA_ARRAY(&front->compilation->arena, Node *, code->max_locals + code->max_stack)};
}

static void take_arguments(Parser *p, Node *const *arguments, uint32_t count)
{
    Node **local = p->values.slots;
    for (uint32_t i = 0; i < count; i++) {
        *local = arguments[i];
        local += arguments[i]->type == IR_I64 || arguments[i]->type == IR_F64 ? 2 : 1;
    }
    parser_lock_method(p);
}

void invoke_inline(Parser *caller, ParsedCall *call)
{
    Front *front = caller->front;
    Parser callee =
        parser_new(front, profile_view_within(caller->profiles, caller->instruction.bci, call->method), 0);
    callee.caller = caller;
    callee.caller_state = parser_state_after(caller);
    callee.depth = caller->depth + !(call->method->traits & (METHOD_LAMBDA_FORM | METHOD_FORCE_INLINE));
    front->compilation->inlined_bytes += callee.code->length;
    take_arguments(&callee, call->arguments, call->argument_count);
    parse_blocks(&callee);

    Node *exception = parser_finish_join(caller, &callee.exceptions);
    if (exception)
        parser_throw_exception(caller, exception);
    call->result = parser_finish_join(caller, &callee.returns);
    if (callee.returns.blocks.count == 1)
        front->checkpoint = callee.return_checkpoint;
}

static Node *build_parameter(Builder *b, IrType type, uint32_t index)
{
    Node *parameter = build_node(b, IR_PARAMETER, type, 0, NULL);
    parameter->index = index;
    return parameter;
}

static void enter_method(Parser *p)
{
    Method *method = p->method;
    NodeList arguments = {0};
    if (!method_is_static(method)) {
        Node *receiver = build_parameter(p->b, IR_REF, 1);
        /* A handle or the verifier's laxity may bring any object to an interface's method. */
        receiver->stamp = (Stamp){.class = class_is_interface(method->holder) ? NULL : method->holder,
                                  .is_exact = method->holder->access & ACC_FINAL,
                                  .is_non_null = true};
        ARENA_PUSH(p->b->graph->arena, arguments, receiver);
    }
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) {
        Node *parameter = build_parameter(p->b, ir_type_of_basic(descriptor_type(type)), arguments.count + 1);
        if (parameter->type == IR_REF)
            parameter->stamp = parser_declared_stamp(p, method->holder, type);
        ARENA_PUSH(p->b->graph->arena, arguments, parameter);
    }
    p->b->graph->entry_anchor = build_node(p->b, IR_ANCHOR, IR_VOID, 0, NULL);
    take_arguments(p, arguments.at, arguments.count);
    if (p->front->compilation->meter) {
        Node *meter = build_node(p->b, IR_POLL, IR_VOID, 0, NULL);
        meter->index = NOT_OSR;
        meter->state = parser_state_at_block(p, 0);
    }
}

static Node *load_osr_value(Builder *b, Node *values, uint32_t slot, BasicType type)
{
    return build_load(
        b, values, NULL,
        runtime_access(type == TYPE_OBJECT ? MEMORY_ROOT : ir_memory_of_basic(type), slot * sizeof(Slot)));
}

/* Adds the types of the dead locals that stay in the frame. Only the analysis can tell which are references.
 */
static void add_retained_types(const Parser *p, uint32_t bci, BasicType *types)
{
    Arena *arena = p->b->graph->arena;
    BasicType *at_entry = ARENA_ARRAY(arena, BasicType, p->code->max_locals);
    descriptor_entry_types(p->method->descriptor->text, method_is_static(p->method), at_entry,
                           p->code->max_locals);
    for (uint32_t i = 0; debugging_is_on && i < p->code->max_locals; i++) {
        const LocalVariable *variable =
            variables_find(&p->plan->variables, i, method_original_bci(p->method, bci));
        BasicType type =
            variable ? descriptor_type(constant_symbol(p->plan->flow->file, variable->type_index)->text)
                     : at_entry[i];
        if (types[i] == TYPE_VOID && type >= TYPE_BOOLEAN && type <= TYPE_LONG)
            types[i] = descriptor_basic_types[type].computed;
    }
    retention_add_references(retention_analyse(arena, p->plan->flow, at_entry), bci, types);
}

static void enter_loop(Parser *p)
{
    const Compilation *compilation = p->front->compilation;
    Arena *arena = p->b->graph->arena;
    Node *values = build_parameter(p->b, IR_I64, 1);
    p->b->graph->entry_anchor = build_node(p->b, IR_ANCHOR, IR_VOID, 0, NULL);

    uint32_t slot_count = p->code->max_locals + p->code->max_stack;
    BasicType *types = ARENA_ARRAY(arena, BasicType, slot_count);
    p->values.depth = flow_slot_types(p->plan->flow, compilation->osr_bci, types);
    if (compilation->youth || debugging_is_on)
        add_retained_types(p, compilation->osr_bci, types);
    for (uint32_t i = 0; i < p->code->max_locals + p->values.depth; i++)
        if (types[i] != TYPE_VOID)
            p->values.slots[i] = load_osr_value(p->b, values, i, types[i]);

    Node **locks = ARENA_ARRAY(arena, Node *, compilation->osr_lock_count);
    for (uint32_t i = 0; i < compilation->osr_lock_count; i++)
        locks[i] = load_osr_value(p->b, values, slot_count + i, TYPE_OBJECT);
    p->values.locks = locks;
    p->values.lock_count = compilation->osr_lock_count;
}

void front_build(Compilation *compilation, CallTree *call_tree)
{
    Arena *arena = &compilation->arena;
    Graph *graph = compilation->graph = graph_new(arena, compilation);
    compilation->held.arena = compilation->field_aliases.arena = compilation->assumption_numbers.arena =
        arena;
    compilation->nodes_by_address.arena = arena;
    Front front = {.compilation = compilation,
                   .builder = {graph, graph->entry, NULL},
                   .call_tree = call_tree,
                   .may_catch = !debugging_reports_exceptions,
                   .plans.arena = arena,
                   .stable_dimensions.arena = arena,
                   .stored_objects.arena = arena};
    transcript_begin_parse(compilation);
    if (compilation->tier != TIER_QUICK)
        call_tree_begin_parse(call_tree, compilation);
    if (compilation->lessons)
        lessons_release(compilation->lessons);
    Method *method = compilation->method;
    recall_profile(method);
    bool is_osr = compilation->osr_bci != NOT_OSR;
    Parser parser =
        parser_new(&front, (ProfileView){compilation, method, 0}, is_osr ? compilation->osr_bci : 0);
    build_parameter(parser.b, IR_I64, 0);
    if (is_osr)
        enter_loop(&parser);
    else
        enter_method(&parser);
    parse_blocks(&parser);
    COMPILATION_LEAVES_HEAP(compilation);
    if (!compilation->failure)
        graph_clean(graph);
}
