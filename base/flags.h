/* base/flags.h: the -XX flags. Read one as `flags.MaxHeapSize`. Only start-up writes them. */
#pragma once
#include "base/basics.h"
#include "base/flag_table.h"

typedef bool FlagBOOL;
typedef int64_t FlagINT;
typedef size_t FlagSIZE;
typedef double FlagDOUBLE;
typedef const char *FlagTEXT; /* given again, the last wins */
typedef const char *FlagLIST; /* given again, the values are joined by newlines */

typedef struct Flags {
#define X(name, type, ...) Flag##type name;
    FLAGS(X)
#undef X
} Flags;

typedef enum FlagId {
#define X(name, ...) FLAG_##name,
    FLAGS(X)
#undef X
        FLAG_COUNT
} FlagId;

extern Flags flags;

/* Whether the user gave this flag, from any source. */
bool flag_was_given(FlagId flag);
