/* classfile/access.h: access and property flags (JVMS 4.1, 4.5, 4.6). Some bits have a meaning for each
 * kind of owner. */
#pragma once
#include <stdint.h>

enum : uint16_t {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SUPER = 0x0020,        /* class */
    ACC_SYNCHRONIZED = 0x0020, /* method */
    ACC_VOLATILE = 0x0040,     /* field */
    ACC_BRIDGE = 0x0040,       /* method */
    ACC_TRANSIENT = 0x0080,    /* field */
    ACC_VARARGS = 0x0080,      /* method */
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_STRICT = 0x0800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,

    /* The parser drops the bits outside these. */
    ACC_CLASS_FLAGS = ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC |
                      ACC_ANNOTATION | ACC_ENUM,
    ACC_INNER_CLASS_FLAGS = ACC_CLASS_FLAGS | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC,
    ACC_FIELD_FLAGS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_VOLATILE |
                      ACC_TRANSIENT | ACC_SYNTHETIC | ACC_ENUM,
    ACC_METHOD_FLAGS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED |
                       ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT | ACC_SYNTHETIC,
};
