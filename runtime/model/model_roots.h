/* runtime/model/model_roots.h: the roots that classes, loaders and lasting handles hold. */
#pragma once
#include "gc/roots.h"
#include "runtime/model/types.h"

/* Among the global handles are the permanent loaders and their modules, and among the weak the others. */
void model_roots_visit_global_handles(RootVisitor *visitor);
void model_roots_visit_weak_handles(RootVisitor *visitor);

/* For a class that has just been given its mirror, before the next safepoint. */
void model_roots_add_young_mirror(Class *class);

/* The mirrors of classes that are never unloaded. A young pause unloads none, and is shown the young ones. */
void model_roots_visit_permanent_mirrors(RootVisitor *visitor);

/* The other mirrors, which are the Shape.keeper roots. Only a collection that has traced the whole heap may
 * find one dead; that dooms its class, whose `mirror` is NULL until unload_doomed_classes (link/unload.h). */
void model_roots_visit_unloadable_mirrors(RootVisitor *visitor);
