/* runtime/link/relation.h: finding a name among the classes that a class file lists as related to it.
 *
 * Each of those classes asks about itself once, and generated code has nests and sealed hierarchies of
 * thousands. So a long list is searched through a hash table, which the first question builds.
 */
#pragma once
#include "runtime/model/class.h"

typedef enum Relation { RELATION_NEST_MEMBER, RELATION_PERMITTED_SUBCLASS, RELATION_MEMBER_CLASS } Relation;

/* The index in `class`'s pool of the Class entry by which it lists `name`, or 0. Any thread may call; never
 * reaches a safepoint. */
uint16_t relation_find(Class *class, Relation relation, const Symbol *name);
