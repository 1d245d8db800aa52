/* runtime/aot/names.h: how one entry of the AOT cache names other classes and their methods, and how a later
 * run finds those again.
 *
 *   AotName   | of the class file's key:56 | an array's dimensions:8 |
 *
 * A method is named by its version's name and its method_index, and a field likewise by its place.
 *
 * (1) A name is short, so two class files may be made to share one. That is good enough for a hint. Whoever
 *     needs more compares the aot_class_key of what it finds.
 * (2) Classes with one name are *twins*: several loaders have defined the same bytes, or they are hidden. A
 *     hidden class's name leaves out the number at the end of what it calls itself, as in Main$$Lambda$17.
 * (3) The index of names is weak, as link/unload.h describes.
 *
 * Nothing here throws or reaches a safepoint.
 */
#pragma once
#include "runtime/aot/part.h"
#include "runtime/model/method.h"

typedef uint64_t AotName; /* never 0 */

/* Any thread may call these three, in any run. */
AotName aot_name_of_class(const Class *class);
AotName aot_name_of_version(ClassVersion *version);
/* The same for the same method in every run. It cannot be looked up. */
uint64_t aot_hash_of_method(const Method *method);

/* A class of that name that is alive, or NULL. Of twins it prefers those of
 * `near`, which may be NULL, and then the newest; the `skipped` best are passed over. Only a run that uses a
 * cache finds any. The caller is running, and must hold the class before its next safepoint. */
Class *aot_find_class(AotName name, const Loader *near, uint32_t skipped);

extern const AotPart aot_names_part;
