/* runtime/model/version.h: the versions of a class that an agent has redefined.
 *
 * A class starts with one ClassVersion, and each redefinition adds another. Neither a version's file nor a
 * Method's body ever changes, so a frame, a compilation or a stack trace that began with one goes on with it.
 *
 *     vtables, call sites,                Class ---------- newest_version
 *     handles, jmethodIDs                   |                    |
 *            |                        first_version        a later version
 *            v                              |                    |
 *            +--------------------> a declared Method     its counterpart, at the same index
 *                                     (obsolete) ------- calls go on to ----^
 *
 * (1) The first version's Methods are the declared ones. They are the methods' identities for as long as the
 * class lives. (2) A declared Method becomes obsolete when a version changes its code, and stays so. Calls of
 * it then run its counterpart in the newest version. The other Methods of that version only describe: they
 * never run. (3) Both `is_obsolete` and `newest_version` change only at a safepoint. (4) A later version
 * lives as long as its root object, which in turn keeps the class alive. The class's mirror holds the newest
 * root. So whatever keeps a frame's Method beyond a safepoint keeps `*version->root`.
 *
 * Nothing here throws or reaches a safepoint.
 */
#pragma once
#include "runtime/model/method.h"

static inline bool version_is_first(const ClassVersion *version)
{
    return version == &version->class->first_version;
}

/* What keeps the version and its class alive, or NULL if neither is ever freed. It is read from a weak root,
 * so before it is stored it goes through barrier_keep_alive. The caller is running. */
static inline Object *version_root(const ClassVersion *version)
{
    return version->root ? *version->root : NULL;
}

/* The place of a Method that has a class file among its class's. */
static inline uint32_t method_index(const Method *method)
{
    return (uint32_t)(method - method->version->methods);
}

/* The identity of a Method that a frame runs. */
static inline Method *method_declared(const Method *method)
{
    return version_is_first(method->version) ? (Method *)method
                                             : &method->holder->methods[method_index(method)];
}

/* What a call of `method` runs. Unless it is `method`, it is good until the next safepoint. */
static inline Method *method_to_run(Method *method)
{
    return UNLIKELY(method->is_obsolete) ? &method->holder->newest_version->methods[method_index(method)]
                                         : method;
}
