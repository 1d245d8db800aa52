/* classfile/revision.h: how a class file differs from an earlier one of the same class.
 *
 * The two pools may be in any order, so constants are compared by what they say. Any thread may call.
 */
#pragma once
#include "classfile/class_file.h"

/* What JVMTI forbids a redefinition to change. */
typedef enum ShapeChange : uint8_t {
    SHAPE_UNCHANGED,
    SHAPE_OTHER_NAME,
    SHAPE_OTHER_SUPERTYPES,
    SHAPE_OTHER_MODIFIERS,
    SHAPE_OTHER_ATTRIBUTES, /* the nest, the record's components or the permitted subclasses */
    SHAPE_OTHER_FIELDS,
    SHAPE_ADDED_METHOD,
    SHAPE_DELETED_METHOD,
    SHAPE_OTHER_METHOD_MODIFIERS,
} ShapeChange;

/* The methods may have been reordered. If the shape is unchanged, `counterparts` has for each method of
 * `old`, in order, the one of `revised`. */
ShapeChange revision_compare_shape(const ClassFile *old, const ClassFile *revised,
                                   const MethodInfo **counterparts);

/* Whether nothing can tell a run of one method from a run of the other, its stack traces and error messages
 * included. Both have code. It may say no of methods that merely spell the same instructions otherwise. */
bool revision_has_same_code(const ClassFile *old, const MethodInfo *old_method, const ClassFile *revised,
                            const MethodInfo *revised_method);
