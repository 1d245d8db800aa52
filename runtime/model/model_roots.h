/* runtime/model/model_roots.h: the roots that classes, loaders and lasting handles hold. */
#pragma once
#include "gc/roots.h"
#include "runtime/model/types.h"

/* Among the global handles are the permanent loaders and their modules, and among the weak the others. */
void handle_visit_globals(RootVisitor *visitor);
void handle_visit_weak(RootVisitor *visitor);

/* For a class that has just been given its mirror, before the next safepoint. */
void class_add_young_mirror(Class *class);

/* The mirrors of classes that are never unloaded. A young pause unloads none, and is shown the young ones. */
void class_visit_permanent_roots(RootVisitor *visitor);

/* The other mirrors, which are the Shape.keeper roots. Only a collection that has traced the whole heap may
 * find one dead; that dooms its class, whose `mirror` is NULL until class_unload_doomed (link/unload.h). */
void class_visit_unloadable_mirrors(RootVisitor *visitor);
