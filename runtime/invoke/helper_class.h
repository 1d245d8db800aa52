/* runtime/invoke/helper_class.h: hidden classes of the boot loader that the VM writes to do a method handle's
 * work.
 *
 * Like a method handle, a helper may refer to any class, even a hidden one or one of another loader, and use
 * any member. It is neither verified nor checked for access, and so needs no stack maps. Being the boot
 * loader's, it does not count as a caller for the security manager or for serialization.
 */
#pragma once
#include "classfile/class_writer.h"
#include "runtime/model/method.h"
#include "runtime/thread/thread.h"

typedef struct BoundClass {
    uint16_t index; /* in the pool */
    Class *class;
} BoundClass;

typedef struct HelperClass {
    ClassWriter writer; /* names in it are the boot loader's */
    VECTOR(BoundClass) bound;
} HelperClass;

HelperClass helper_class_start(Arena *arena, const char *name, const Class *super);

/* A pool entry for `class`, which the caller keeps alive until the helper is defined. */
uint16_t helper_class_refer_to(HelperClass *helper, Class *class);

/* The helper, initialised. Unless it is to be permanent, only the caller's handle scope keeps it alive.
 * `source` is for the log. */
Class *helper_class_define(Thread *thread, HelperClass *helper, const Class *source, bool is_permanent);
