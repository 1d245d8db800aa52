/* runtime/foreign/x86_64/storage.h: how the library's VMStorage names the places of System V's convention. */
#pragma once
#include "runtime/thread/c_call.h"

/* VMStorage.type, from X86_64Architecture.StorageType. */
enum { STORAGE_INTEGER = 0, STORAGE_VECTOR = 1, STORAGE_STACK = 3, STORAGE_PLACEHOLDER = 4 };

/* An integer register's index is its number in instructions. */
enum { INDEX_RAX, INDEX_RCX, INDEX_RDX, INDEX_RSI = 6, INDEX_RDI, INDEX_R8, INDEX_R9 };

/* A variadic call has its count of vector registers as one more argument. Any upper bound serves, and every
 * call is given one. */
static inline bool storage_is_implied(int type, int index)
{
    return type == STORAGE_INTEGER && index == INDEX_RAX;
}

static inline uint16_t storage_integer_place(int index, bool is_result)
{
    static const uint8_t arguments[] = {INDEX_RDI, INDEX_RSI, INDEX_RDX, INDEX_RCX, INDEX_R8, INDEX_R9};
    static const uint8_t results[] = {INDEX_RAX, INDEX_RDX};
    size_t count = is_result ? COUNT_OF(results) : COUNT_OF(arguments);
    for (size_t place = 0; place < count; place++)
        if ((is_result ? results : arguments)[place] == index)
            return (uint16_t)place;
    FATAL("a foreign call names register %d, which C's convention does not use", index);
}
