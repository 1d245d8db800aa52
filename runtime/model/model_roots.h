/* runtime/model/model_roots.h: the roots that classes, loaders and lasting handles hold.
 *
 * These run at a safepoint, and visit only roots that are not null.
 */
#pragma once
#include "runtime/model/types.h"

typedef void ModelRootVisitor(Object **root, void *context);

/* Strong: global handles, among them the permanent loaders and their modules. */
void model_visit_global_handles(ModelRootVisitor *visit, void *context);
/* Cleared as phantom references are: weak handles, among them the other loaders. */
void model_visit_weak_handles(ModelRootVisitor *visit, void *context);

/* Strong: the mirrors of classes that are never unloaded. */
void model_visit_permanent_mirrors(ModelRootVisitor *visit, void *context);
/* The other mirrors, which are the Shape.keeper roots. A collection that has traced the whole heap clears
 * the dead ones and then calls unload_dead_classes (link/unload.h); to any other they are strong. */
void model_visit_unloadable_mirrors(ModelRootVisitor *visit, void *context);
