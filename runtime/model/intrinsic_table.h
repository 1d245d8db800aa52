/* runtime/model/intrinsic_table.h: the methods that some tier knows by name.
 *
 * A boot class's method gets its Intrinsic when the class is defined. A row without a descriptor takes
 * every overload, and a name that ends in '*' every method that starts so; the first row that fits wins.
 */
#pragma once
#include "base/basics.h"

// clang-format off
#define INTRINSICS(X) \
    X(OBJECT_INIT, "java/lang/Object", "<init>", "()V") \
    X(OBJECT_GET_CLASS, "java/lang/Object", "getClass", NULL) \
    X(OBJECT_HASH_CODE, "java/lang/Object", "hashCode", NULL) \
    X(OBJECT_CLONE, "java/lang/Object", "clone", NULL) \
    X(IDENTITY_HASH_CODE, "java/lang/System", "identityHashCode", NULL) \
    X(ARRAYCOPY, "java/lang/System", "arraycopy", NULL) \
    X(CURRENT_THREAD, "java/lang/Thread", "currentThread", NULL) \
    X(REFERENCE_GET, "java/lang/ref/Reference", "get", NULL) \
    X(REACHABILITY_FENCE, "java/lang/ref/Reference", "reachabilityFence", NULL) \
    X(METHOD_INVOKE, "java/lang/reflect/Method", "invoke", NULL) \
    X(GET_CALLER_CLASS, "jdk/internal/reflect/Reflection", "getCallerClass", NULL) \
    X(INVOKE_BASIC, "java/lang/invoke/MethodHandle", "invokeBasic", NULL) \
    X(LINK_TO_STATIC, "java/lang/invoke/MethodHandle", "linkToStatic", NULL) \
    X(LINK_TO_SPECIAL, "java/lang/invoke/MethodHandle", "linkToSpecial", NULL) \
    X(LINK_TO_VIRTUAL, "java/lang/invoke/MethodHandle", "linkToVirtual", NULL) \
    X(LINK_TO_INTERFACE, "java/lang/invoke/MethodHandle", "linkToInterface", NULL)
// clang-format on

typedef enum Intrinsic : uint8_t {
    INTRINSIC_NONE,
#define X(name, ...) INTRINSIC_##name,
    INTRINSICS(X)
#undef X
        INTRINSIC_COUNT
} Intrinsic;
