/* runtime/link/reflect.h: making java.lang.reflect's objects. For the way back see object/reflected.h.
 *
 * These load the classes that a member names. The caller keeps the member's class alive.
 */
#pragma once
#include "classfile/attribute.h"
#include "runtime/model/known.h"
#include "runtime/model/method.h"
#include "runtime/thread/thread.h"

/* A Method, or for <init> a Constructor. */
Object *reflect_method(Thread *thread, Method *declared);
Object *reflect_field(Thread *thread, Field *field);
Object *reflect_record_component(Thread *thread, Class *class, const RecordComponentInfo *component);

/* The version that reflection describes, and a method's counterpart in it. The caller's handle scope keeps it
 * alive. `class` has a file. */
ClassVersion *reflect_version(Thread *thread, const Class *class);
const Method *reflect_described_method(Thread *thread, const Method *method);

/* An attribute of annotations as a byte[], and Signature's text. Null if there is no such attribute. */
Object *reflect_annotations(Thread *thread, const ClassVersion *version, Attributes owner,
                            AttributeKind kind);
Object *reflect_signature(Thread *thread, const ClassFile *file, Attributes owner);

/* A Utf8 entry as an interned String; null for entry 0. */
Object *reflect_text(Thread *thread, const ClassFile *file, uint32_t index);

Object *reflect_new_array(Thread *thread, KnownClass component, size_t length);
/* A Class[]. Something else keeps the classes alive. */
Object *reflect_class_array(Thread *thread, Class *const *classes, size_t count);

/* An instance that no constructor has run on. Initialises the class, or throws InstantiationException. */
Object *reflect_allocate(Thread *thread, Class *class);
