#include "runtime/link/unload.h"
#include "base/log.h"
#include "base/text.h"
#include "classfile/class_file.h"
#include "runtime/aot/part.h"
#include "runtime/code/hiding.h"
#include "runtime/link/dictionary.h"
#include "runtime/link/event_class.h"
#include "runtime/link/kept.h"
#include "runtime/link/subtyping.h"
#include "runtime/link/vtable.h"
#include "runtime/model/class_roots.h"
#include "runtime/model/profile.h"
#include "runtime/thread/safepoint.h"
#include "runtime/thread/tracepoint.h"

#include <inttypes.h>

/* Where the current stage goes on. It is all zero when a stage begins. */
typedef struct Cursor {
    Metaspace *space;
    Class *class;
    ProfileCursor profiles;
    uint32_t index;
} Cursor;

static struct {
    unsigned stage;
    Cursor cursor;
    bool is_in_pause;
    Metaspace *doomed; /* through next_doomed */
    bool loses_target; /* a doomed module may be in the edges of a living one */
} unloading;

static _Atomic uint32_t release_count;

uint32_t unload_release_count(void)
{
    return release_count;
}

/* ---- Stages. Each call does a small part of one, and returns false if there was nothing left. ---- */

static bool drop_dead_roots(Cursor *cursor)
{
    return class_roots_compact(&cursor->index);
}

/* A loader that has no classes may die in any pause, and so after the walk has passed the space of a
 * definition that failed in it. That space names the loader, so the loader waits for the next round. */
static bool may_take(const Metaspace *space)
{
    return metaspace_is_doomed(space) && (space->is_single_class || !space->loader->single_space_count);
}

/* Moves the doomed to a list of their own. The cursor is the last survivor that was passed. Other threads add
 * spaces only at the front. */
static bool take_doomed(Cursor *cursor)
{
    _Atomic(Metaspace *) *link = cursor->space ? &cursor->space->next : &metaspace_list;
    Metaspace *space = *link;
    if (!space)
        return false;
    if (!may_take(space)) {
        cursor->space = space;
    } else if (atomic_compare_exchange_strong(link, &space, space->next)) {
        space->loader->single_space_count -= space->is_single_class;
        space->next_doomed = unloading.doomed;
        unloading.doomed = space;
    }
    return true;
}

/* In a pause no signal handler looks for code. */
static bool hide_doomed_code(Cursor *cursor)
{
    return !unloading.is_in_pause && code_hide_doomed(&cursor->index);
}

/* Visits the next doomed class or, after the last of a space, that space. */
static bool visit_next_doomed(Cursor *cursor, void (*visit_class)(Class *), void (*visit_space)(Metaspace *))
{
    Metaspace *space = cursor->space;
    if (cursor->class) {
        visit_class(cursor->class);
        cursor->class = cursor->class->next_in_space;
        return true;
    }
    cursor->space = space ? space->next_doomed : unloading.doomed;
    cursor->class = cursor->space ? cursor->space->classes : NULL;
    if (space)
        visit_space(space);
    return cursor->space != NULL;
}

/* Arrays do not count, nor does a class whose definition failed. */
static bool was_loaded(const Class *class)
{
    return class->file && (class->is_hidden || loader_find_class(class->loader, class->name) == class);
}

static void unlink_class(Class *class)
{
    dependency_remove_class(class);
    if (!was_loaded(class))
        return;
    aot_unload_class(class);
    TRACE(NULL, TRACE_CLASS_UNLOADED, .class = class);
    loader_class_counts.unloaded++;
    loader_class_counts.unloaded_bytes += class->file->length;
    if (event_class_is_one(class))
        event_class_unload(class);
    if (log_enabled(LOG_CLASS_UNLOAD, LOG_INFO)) {
        OWNED char *name = class_external_name(class);
        log_line(LOG_CLASS_UNLOAD, LOG_INFO, "unloading class %s 0x%016" PRIxPTR, name, (uintptr_t)class);
    }
}

static bool has_targeted_module(const Loader *loader)
{
    for (const Module *module = loader->modules; module; module = module->next)
        if (module->is_target)
            return true;
    return loader->unnamed_module.is_target;
}

static void unlink_space(Metaspace *space)
{
    if (space->version && space->version->class->mirror)
        kept_release(space->version);
    if (!space->is_single_class) {
        unloading.loses_target |= has_targeted_module(space->loader);
        dictionary_forget_loader(space->loader);
    }
}

static bool unlink_doomed(Cursor *cursor)
{
    return visit_next_doomed(cursor, unlink_class, unlink_space);
}

/* A stage of its own, since a listener may follow an unloaded class to its loader and supertypes. */
static bool announce_doomed(Cursor *cursor)
{
    cursor->space = cursor->space ? cursor->space->next_doomed : unloading.doomed;
    if (cursor->space)
        TRACE(NULL, TRACE_METASPACE_FREED, .space = cursor->space);
    return cursor->space != NULL;
}

static bool module_is_doomed(const Module *module)
{
    return metaspace_is_doomed(module->loader->space);
}

static bool clean_survivors(Cursor *cursor)
{
    if (profile_forget_doomed(&cursor->profiles))
        return true;
    Metaspace *space = cursor->space = cursor->space ? cursor->space->next : metaspace_list;
    if (!space)
        return false;
    cursor->profiles = profile_cursor(space);
    if (unloading.loses_target && !space->is_single_class)
        module_forget_dead(space->loader, module_is_doomed);
    return true;
}

/* Code of a living class that has lost an object is invalid, and nothing reads what it names. Outside a pause
 * it can wait for the next sweep. */
static bool release_doomed(Cursor *)
{
    release_count += unloading.doomed != NULL;
    if (unloading.is_in_pause)
        code_sweep_if_due();
    else if (unloading.doomed)
        safepoint_await_polls(NULL, 0);
    return false;
}

static bool free_doomed_code(Cursor *cursor)
{
    return code_free_doomed(&cursor->index);
}

static bool free_swept_code(Cursor *)
{
    return code_free_swept();
}

/* It must not follow a pointer into another doomed space, which may be gone. */
static void free_class(Class *class)
{
    vtable_release(class);
    subtyping_release(class);
    if (class->is_hidden || class_is_array(class))
        symbol_release(class->name);
    if (class->file)
        class_file_release(class->file);
}

static void free_space(Metaspace *space)
{
    if (space->version)
        class_file_release(space->version->file);
    if (!space->is_single_class) {
        module_release_all(space->loader);
        handle_free_weak(space->loader->object);
        free(space->loader);
    }
    metaspace_free(space);
}

static bool free_doomed(Cursor *cursor)
{
    return visit_next_doomed(cursor, free_class, free_space);
}

static const struct {
    bool (*step)(Cursor *cursor);
    bool needs_doomed;
} stages[] = {
    {drop_dead_roots, .needs_doomed = false}, {take_doomed, .needs_doomed = false},
    {hide_doomed_code, .needs_doomed = true}, {unlink_doomed, .needs_doomed = true},
    {announce_doomed, .needs_doomed = true},  {clean_survivors, .needs_doomed = true},
    {release_doomed, .needs_doomed = false},  {free_doomed_code, .needs_doomed = true},
    {free_swept_code, .needs_doomed = false}, {free_doomed, .needs_doomed = true},
};

bool unload_some(bool (*should_stop)(void))
{
    unloading.is_in_pause = !should_stop;
    for (; unloading.stage < COUNT_OF(stages); unloading.stage++) {
        if (stages[unloading.stage].needs_doomed && !unloading.doomed)
            continue;
        while (stages[unloading.stage].step(&unloading.cursor))
            if (should_stop && should_stop())
                return false;
        unloading.cursor = (Cursor){0};
    }
    unloading = (typeof(unloading)){0};
    return true;
}
