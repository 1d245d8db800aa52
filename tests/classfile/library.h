/* tests/classfile/library.h: real class files from the JDK's module image, and a verifier's host
 * over them. */
#pragma once
#include "classfile/class_writer.h"
#include "classfile/verifier.h"

/* The class's bytes, or none if java.base lacks it. */
WrittenBytes library_read(Arena *arena, const char *name);

/* Parses with every check, and fails the test if the file is refused. */
const ClassFile *library_parse(Arena *arena, WrittenBytes bytes);

/* As a class of a package of its own. The caller frees the message. */
Verdict library_verify(const ClassFile *file, char **message);

const MethodInfo *library_method(const ClassFile *file, const char *name, const char *descriptor);

/* Appends bytes to a part of a ClassWriter. */
#define PUT(writer, part, ...)                                            \
    do {                                                                  \
        const uint8_t put_bytes[] = {__VA_ARGS__};                        \
        for (size_t put = 0; put < sizeof put_bytes; put++)               \
            class_writer_put(writer, &(writer)->part, put_bytes[put], 1); \
    } while (0)

/* Ends a class T with the method `static m`, and parses it. */
const ClassFile *library_finish(ClassWriter *writer, const char *descriptor, uint32_t max_stack,
                                uint32_t max_locals);
