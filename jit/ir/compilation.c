#include "jit/ir/compilation.h"

#include "base/text.h"
#include "classfile/class_file.h"
#include "jit/ir/simd.h"
#include "jit/ir/transcript.h"
#include "runtime/model/loader.h"
#include "runtime/model/version.h"
#include "runtime/thread/safepoint.h"

static void set_running(Thread *thread, bool runs)
{
    if (runs == thread_is_running(thread))
        return;
    if (runs)
        thread_enter_java(thread);
    else
        thread_leave_java(thread, THREAD_BLOCKED);
}

CompilerState compilation_enter_state(Thread *thread, bool runs)
{
    CompilerState state = {thread, thread_is_running(thread)};
    set_running(thread, runs);
    return state;
}

void compilation_restore_state(const CompilerState *state)
{
    set_running(state->thread, state->was_running);
}

/* Objects move only at safepoints. */
static Map *nodes_by_address(Compilation *compilation)
{
    Map *nodes = &compilation->nodes_by_address;
    if (compilation->addresses_as_of != safepoint_count()) {
        compilation->addresses_as_of = safepoint_count();
        map_release(nodes);
        VECTOR_EACH (node, compilation->object_nodes)
            map_put(nodes, (uintptr_t)compilation_object_of(compilation, *node), *node);
    }
    return nodes;
}

Node *compilation_object(Compilation *compilation, Object *object)
{
    ASSERT(thread_is_running(compilation->thread));
    if (!object)
        return builder_new_constant(compilation->graph, IR_REF, 0);
    Map *nodes = nodes_by_address(compilation);
    Node *node = map_get(nodes, (uintptr_t)object);
    if (node)
        return node;

    node = node_new(compilation->graph, IR_OBJECT, IR_REF, 0, NULL);
    map_put(nodes, (uintptr_t)object, node);
    node->index = compilation->objects.count;
    node->stamp = (Stamp){.class = object_class(object), .is_exact = true, .is_non_null = true};
    barrier_keep_alive(&compilation->thread->mutator, object);
    ARENA_PUSH(&compilation->arena, compilation->objects, handle_new(compilation->thread, object));
    ARENA_PUSH(&compilation->arena, compilation->object_nodes, node);
    return node;
}

Object *compilation_object_of(const Compilation *compilation, const Node *node)
{
    ASSERT(thread_is_running(compilation->thread));
    return handle_get(compilation->objects.at[node->index]);
}

static bool is_new_to(Compilation *compilation, const void *subject)
{
    if (map_get(&compilation->held, (uintptr_t)subject))
        return false;
    map_put(&compilation->held, (uintptr_t)subject, compilation);
    return true;
}

static void hold_root(Compilation *compilation, Object *const *root)
{
    if (root && is_new_to(compilation, (const void *)root)) {
        COMPILATION_SEES_HEAP(compilation);
        compilation_object(compilation, *root);
    }
}

Class *compilation_hold_class(Compilation *compilation, Class *class)
{
    if (class)
        hold_root(compilation, class->shape.class_root);
    return class;
}

void compilation_hold_version(Compilation *compilation, const ClassVersion *version)
{
    hold_root(compilation, version->root);
}

Method *compilation_method_to_run(Compilation *compilation, Method *method)
{
    if (!method->is_obsolete)
        return method;
    COMPILATION_SEES_HEAP(compilation);
    method = method_to_run(method);
    compilation_hold_version(compilation, method->version);
    return method;
}

void compilation_use_body(Compilation *compilation, const Method *method)
{
    if (!method_has_bytecode(method) || !is_new_to(compilation, method))
        return;
    compilation_hold_version(compilation, method->version);
    ARENA_PUSH(&compilation->arena, compilation->bodies, method);
}

bool compilation_awaits_vectors(const Compilation *compilation)
{
    return compilation->has_vectors && !simd_is_in_api(compilation->method->holder);
}

bool compilation_heeds_failure(Compilation *compilation, const Method *method, uint32_t bci, Failure failure)
{
    int64_t lapses_at = profile_failure_lapses_at(method, bci, failure);
    if (lapses_at <= compilation->forgiven_before)
        return false;
    if (!compilation->caution_lapses_at || lapses_at < compilation->caution_lapses_at)
        compilation->caution_lapses_at = lapses_at;
    return true;
}

bool compilation_has_failed(Compilation *compilation, const Method *method, uint32_t bci, Failure failure)
{
    return transcript_flag(compilation, ASK_FAILURE,
                           compilation_heeds_failure(compilation, method, bci, failure));
}

Code *compilation_new_code(Compilation *compilation, uint32_t size)
{
    Code *code =
        code_new(compilation->method, compilation->id, compilation->tier, compilation->osr_bci, size);
    compilation->code_size = size;
    compilation->lacks_room = !code;
    if (!code) {
        compilation->failure = "the code cache is full";
        return NULL;
    }
    code->has_scoped_access = compilation->has_scoped_access;
    code->has_handlers = compilation->has_handlers;
    code->stands_by = compilation->is_probe;
    code->osr_lock_count = compilation->osr_lock_count;
    return code;
}

static bool is_same_assumption(const Assumption *a, const Assumption *b)
{
    return a->kind == b->kind && a->class == b->class && a->method == b->method && a->target == b->target &&
           a->call_site.root == b->call_site.root && a->handle.root == b->handle.root && a->field == b->field;
}

void compilation_assume(Compilation *compilation, Assumption assumption)
{
    const void *subject = assumption.field    ? (const void *)assumption.field
                          : assumption.method ? (const void *)assumption.method
                          : assumption.class  ? (const void *)assumption.class
                                              : assumption.call_site.root;
    uintptr_t key = hash_mix(hash_mix(assumption.kind, (uintptr_t)subject), (uintptr_t)assumption.class) | 1;
    uint32_t number = (uint32_t)(uintptr_t)map_get(&compilation->assumption_numbers, key);
    if (number && is_same_assumption(&compilation->assumptions.at[number - 1], &assumption))
        return;
    compilation_hold_class(compilation, assumption.class);
    ARENA_PUSH(&compilation->arena, compilation->assumptions, assumption);
    map_put(&compilation->assumption_numbers, key, (void *)(uintptr_t)compilation->assumptions.count);
}

bool compilation_is_leaf_class(Compilation *compilation, Class *class)
{
    Class *element = class_element(class);
    if (element->access & ACC_FINAL)
        return true;
    /* An array of a class that is not linked, and so not in the hierarchy, may exist. */
    if (class_is_array(class) || class->access & (ACC_INTERFACE | ACC_ABSTRACT) ||
        class->state < CLASS_LINKED)
        return false;
    COMPILATION_SEES_HEAP(compilation); /* which keeps classes from being unloaded meanwhile */
    Assumption leaf = {.kind = ASSUME_LEAF_CLASS, .class = class};
    if (!dependency_holds(&leaf))
        return false;
    compilation_assume(compilation, leaf);
    return true;
}

static Class *find_declared_class(const Class *from, const char *descriptor)
{
    if (*descriptor == '[') {
        Class *component = find_declared_class(from, descriptor + 1);
        return component ? component->array_class : NULL;
    }
    if (*descriptor != 'L')
        return known_primitives[descriptor_type(descriptor)];
    const Symbol *name =
        symbol_intern(descriptor + 1, (size_t)(descriptor_skip(descriptor) - descriptor) - 2);
    Class *class = loader_find_class(from->loader, name);
    /* No other loader may define a class in java.*, so the name can only ever mean the boot loader's. */
    if (!class && text_after(name->text, "java/"))
        class = loader_find_class(&loader_boot, name);
    symbol_release(name);
    return class && !class_is_interface(class) ? class : NULL;
}

Class *compilation_declared_class(Compilation *compilation, const Class *from, const char *descriptor)
{
    /* Looking names up costs more than the quick tier would gain. */
    bool is_primitive_array = descriptor[0] == '[' && descriptor[1] != '[' && descriptor[1] != 'L';
    return compilation->tier != TIER_QUICK || is_primitive_array ? find_declared_class(from, descriptor)
                                                                 : NULL;
}
