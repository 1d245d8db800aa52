/* base/flags.h: the -XX flags. Read one as `flags.MaxHeapSize`. Start-up writes them, and tools a few. */
#pragma once
#include "base/basics.h"
#include "base/fixed_flag_table.h"
#include "base/flag_table.h"

#include <stdio.h>

typedef bool FlagBOOL;
typedef int64_t FlagINT;
typedef size_t FlagSIZE;
typedef double FlagDOUBLE;
typedef const char *FlagTEXT; /* given again, the last wins */
typedef const char *FlagLIST; /* given again, the values are joined by newlines */

#define ALL_FLAGS(X) FLAGS(X) FIXED_FLAGS(X)

typedef struct Flags {
#define X(name, type, ...) Flag##type name;
    ALL_FLAGS(X)
#undef X
} Flags;

typedef enum FlagId {
#define X(name, ...) FLAG_##name,
    ALL_FLAGS(X)
#undef X
        FLAG_COUNT
} FlagId;

extern Flags flags;

/* Whether the user gave this flag, from any source. */
bool flag_was_given(FlagId flag);

/* Whether tools may change it while the VM runs. */
bool flag_is_manageable(FlagId flag);

/* Whether it is in fixed_flag_table.h. */
bool flag_is_fixed(FlagId flag);

typedef enum FlagType {
    FLAG_TYPE_BOOL,
    FLAG_TYPE_INT,
    FLAG_TYPE_SIZE,
    FLAG_TYPE_DOUBLE,
    FLAG_TYPE_TEXT,
    FLAG_TYPE_LIST
} FlagType;

typedef enum FlagOrigin : uint8_t {
    FLAG_FROM_DEFAULT,
    FLAG_FROM_ERGONOMICS, /* not given, yet start-up changed it */
    FLAG_FROM_COMMAND_LINE,
    FLAG_FROM_ENVIRONMENT,
    FLAG_FROM_FILE,
    FLAG_FROM_MANAGEMENT, /* these two come while the VM runs */
    FLAG_FROM_ATTACH,
} FlagOrigin;

typedef struct FlagInfo {
    const char *name;
    const char *help;
    FlagType type;
    uint32_t offset;         /* in Flags */
    long double least, most; /* wide enough to be exact for every type */
} FlagInfo;

extern const FlagInfo flag_info[FLAG_COUNT];

/* FLAG_COUNT if there is none. */
FlagId flag_named(const char *name);
FlagOrigin flag_origin(FlagId flag);

/* The upper end of its range, which for a few flags is less than the table's on earlier releases. */
long double flag_greatest(FlagId flag);

/* Reads a value of any type; a BOOL is "true" or "false". Texts are any text, and give 0. */
bool flag_parse(FlagType type, const char *text, long double *value);
/* Whether both texts read as one value. */
bool flag_values_equal(FlagType type, const char *a, const char *b);

/* False, with nothing changed, if the value is malformed or out of range. */
bool flag_set(FlagId flag, const char *text, FlagOrigin origin);

/* Back to the defaults. */
void flags_reset(void);

/* Its value, and that as an -XX option. The caller frees the result. */
char *flag_to_text(FlagId flag);
char *flag_to_option(FlagId flag);
const char *flag_type_name(FlagType type);

/* -XX:+PrintFlagsFinal and -XX:+PrintCommandLineFlags. */
void flags_print_all(FILE *out);
void flags_print_changed(FILE *out);
