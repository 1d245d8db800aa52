/* runtime/model/profile.h: what running a method has shown, for the compiler to speculate on.
 *
 * Threads update a profile without synchronising, so a reader may see any mixture of counts, and every
 * speculation on them has a guard. Classes in a profile are weak: unloading clears them, but only some time
 * after they have died. So whoever follows or copies a row's class reads the row by profile_read_row.
 */
#pragma once
#include "runtime/model/method.h"

/* How many classes a type profile tells apart: in a Profile, where each more costs 8 bytes at every call and
 * cast of every warm method; and in a context profile, which only hot code has. */
enum { PROFILE_TYPE_WIDTH = 4, CONTEXT_TYPE_WIDTH = 8 };

/* At a conditional branch. */
typedef struct BranchProfile {
    uint32_t taken;
    uint32_t not_taken;
} BranchProfile;

typedef struct TypeRow {
    uint32_t class; /* as in a header; 0: free */
    uint32_t count;
} TypeRow;

/* At invokevirtual and invokeinterface, of the receiver; at checkcast, instanceof and aastore, of the value.
 * While `others` is 0, the rows have every class that has come, but for those that were unloaded. */
typedef struct TypeProfile {
    uint32_t others;
    uint32_t nulls;
    TypeRow rows[];
} TypeProfile;

/* The row, or a free one if its class is doomed. The caller is running. */
static inline TypeRow profile_read_row(const TypeProfile *types, uint32_t index)
{
    const TypeRow *row = &types->rows[index];
    uint32_t class = __atomic_load_n(&row->class, __ATOMIC_RELAXED);
    return class && class_is_doomed((const Class *)(uintptr_t)class) ? (TypeRow){0}
                                                                     : (TypeRow){class, row->count};
}

typedef struct ProfileSite {
    uint32_t bci;
    uint32_t offset; /* into Profile.words */
} ProfileSite;

/* A switch has a count for each case, then one for its default. */
typedef struct Profile {
    uint32_t invocations;
    uint32_t site_count;
    uint32_t word_count;
    uint16_t inlined_size; /* of its graph with its hot callees, as a compilation last measured it; or 0 */
    /* The AOT cache has its counts, so the interpreter adds only to `invocations`. A failed speculation ends
     * that for good. */
    _Atomic bool is_frozen;
    _Atomic uint8_t recall; /* private to jit/aot */
    ProfileSite *sites;     /* by rising bci */
    Method *method;
    struct Profile *next; /* in its metaspace */
    uint32_t words[];
} Profile;

/* An empty profile for `method`'s bytecode, in its holder's metadata. */
Profile *profile_new(Method *method);

/* The BranchProfile, TypeProfile or switch counts of the instruction at `bci`, or NULL if it has none. */
void *profile_at(Profile *profile, uint32_t bci);

/* How many words of counts a branch or a switch has. 0 for any other instruction, which has a TypeProfile if
 * it has anything. */
uint32_t profile_words_for(const Instruction *instruction);
/* The same for one of the profile's sites. */
uint32_t profile_site_words(const Profile *profile, uint32_t site);

/* An empty TypeProfile of CONTEXT_TYPE_WIDTH, outside any Profile. Unloading clears its classes too. */
TypeProfile *profile_new_types(Metaspace *space);

/* A class that comes often gets a row in time, even if all were taken before it first came. */
void profile_record_class(TypeProfile *types, uint32_t width, const Class *class);

/* What is left to visit of the profiles that a metaspace had at some time. */
typedef struct ProfileCursor {
    Profile *profile;
    struct LooseTypes *loose;
} ProfileCursor;

ProfileCursor profile_cursor(const Metaspace *space);
/* Empties the rows that name a doomed class in one more profile, while other threads may be filling it. False
 * if there was none left. */
bool profile_forget_doomed(ProfileCursor *cursor);

/* Why a speculation failed. Deoptimization notes the kind that its site names. The interpreter also notes
 * those that it can see for itself, in cold methods too, so that the first compilation avoids them: one of
 * the first five when an instruction throws for that reason, and EXCEPTION when any exception reaches an
 * instruction that a handler covers.
 *
 * A failure is noted for one instruction, and stops only speculations of its kind there. So speculations that
 * can fail independently must not share a kind. jit/explain/dossier.c says in words what each means. */
// clang-format off
#define FAILURES(X) \
    X(NULL_CHECK) X(RANGE_CHECK) X(CAST) X(DIVISION) X(ARRAY_SIZE) X(EXCEPTION) \
    X(UNREACHED) X(UNRESOLVED) X(UNINITIALIZED) X(RECEIVER) X(LOOP_PREDICATE) X(LOOP_LIMIT) \
    X(LOOP_TRIPS) X(LOOP_TABLE) X(LOOP_ALIAS) X(LOOP_OVERLAP) X(LOOP_JAM) \
    X(LOOP_RANGE) X(LOOP_BRANCH) X(INTRINSIC) X(MONITORS) X(LONG_COPY) X(ROUTINE) \
    X(ARRAY_STORE) X(PREDICTED_LOAD) X(RECEIVER_BOUND) X(ARRAY_CLASS)
// clang-format on

typedef enum Failure : uint8_t {
#define X(name) FAILURE_##name,
    FAILURES(X)
#undef X
        FAILURE_COUNT
} Failure;

extern const char *const profile_failure_names[FAILURE_COUNT];

/* A failure lapses when -XX:ReprofileInterval has passed since it was last noted. Each time that it comes
 * back after that, it lasts this many times as long. So one that is rare but real is tried only a few times
 * in a year. */
enum { FAILURE_RELAPSE_FACTOR = 8 };

/* Any thread may call these. The time is on the clock of os_monotonic_nanos, and 0 if there was no such
 * failure. */
void profile_note_failure(Method *method, uint32_t bci, Failure failure);
int64_t profile_failure_lapses_at(const Method *method, uint32_t bci, Failure failure);
/* Those that have lapsed too. */
void profile_each_failure(const Method *method, void visit(uint32_t bci, Failure failure, void *context),
                          void *context);
