/* runtime/link/annotation_pool.h: one numbering of the constants that any version of a class uses in
 * annotations.
 *
 * Reflection gives the library an annotation's bytes, which it may parse much later, through whatever pool
 * the class then has. So that pool stays the first version's. The constants of later versions are appended to
 * it, each once, as their annotations are handed out. Any thread may call. Nothing here throws or reaches a
 * safepoint.
 */
#pragma once
#include "classfile/attribute.h"
#include "runtime/model/class.h"

/* Renumbers the constants in `bytes`, a copy of an attribute of `version`. False if the pool is full. */
bool annotation_pool_adopt(const ClassVersion *version, AttributeKind kind, uint8_t *bytes, uint32_t length);

/* An appended entry as a class file has it, tag first, and followed by a zero. NULL if there is none at
 * `index`. */
const uint8_t *annotation_pool_entry(const Class *class, uint32_t index);
