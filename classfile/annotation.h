/* classfile/annotation.h: finds the annotations that steer the VM. For the parser. */
#pragma once
#include "classfile/attribute.h"

/* The ANNOTATION_* in the body of a RuntimeVisibleAnnotations. The format checks leave such a body alone,
 * so a malformed one just ends the search. */
uint16_t annotations_for_vm(const ClassFile *file, Attribute body);
