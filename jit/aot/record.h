/* jit/aot/record.h: the format of what the AOT cache keeps of one class's methods. It needs no VM.
 *
 *   class     ClassRecord; a bit for each member of each RecordedSet; the methods
 *   method    nothing if it never ran. Else its Career, and then each RecordPart after its length
 *
 * A method is read where it lies, and only as far as it is needed. Each read checks its own bounds, and what
 * lies beyond them reads as zero. So once record_open has passed them, any bytes are a valid record, if
 * perhaps of a program that never existed.
 */
#pragma once
#include "runtime/aot/stream.h"

/* How far a method got in training, and how soon. */
typedef struct Career {
    uint32_t tier;           /* the highest that it had code of */
    uint32_t warm_at;        /* when it earned tier 1, in milliseconds from the VM's start */
    uint32_t optimised_heat; /* of its own tier 3 code: see jit/broker/heat.c */
    uint32_t optimised_size; /* of that code, in bytes */
} Career;

/* The *counts* of an instruction are its words in a Profile. But those of a TypeProfile are its others, its
 * nulls, the number of its rows, and an AotName and a count for each. Names and keys are written as hashes,
 * and all else as numbers. */
typedef enum RecordPart : uint8_t {
    PART_PROFILE,  /* the inlined size, then the counts of each ProfileSite */
    PART_FAILURES, /* a bci and a Failure for each */
    PART_CONTEXT,  /* a key, whether it is settled, and the counts, for each place of the ContextProfile */
    PART_NEEDS,    /* these two are its Lessons */
    PART_CHOICES,
    PART_COUNT
} RecordPart;

typedef struct MethodRecord {
    Career career;
    AotReader parts[PART_COUNT];
} MethodRecord;

typedef enum RecordedSet : uint8_t {
    SET_RESOLVED,   /* of the pool's entries */
    SET_UNSEALED,   /* of the fields */
    SET_OVERRIDDEN, /* of the methods */
    SET_COUNT
} RecordedSet;

typedef struct ClassRecord {
    uint32_t size; /* in bytes, with all that follows */
    uint32_t method_count;
    uint32_t set_sizes[SET_COUNT]; /* in bytes */
    uint32_t method_ends[];        /* from the first method's start */
} ClassRecord;

/* ---- Reading. Any thread may call. ---- */

/* NULL if the entry, which is aligned to 4 bytes, is too short for its own tables. */
const ClassRecord *record_open(AotReader entry);

bool record_set_has(const ClassRecord *class, RecordedSet set, uint32_t index);

/* Both are false if the method never ran. */
bool record_find_career(const ClassRecord *class, uint32_t index, Career *career);
bool record_find_method(const ClassRecord *class, uint32_t index, MethodRecord *method);

static inline uint32_t record_read_count(AotReader *reader)
{
    return (uint32_t)aot_read_number(reader);
}

uint64_t record_read_hash(AotReader *reader);

/* ---- Writing ---- */

typedef struct ClassDraft {
    AotWriter method_ends, sets[SET_COUNT], methods;
} ClassDraft;

/* A class with no method yet. */
ClassDraft record_draft_with_sets_of(const ClassRecord *class);

void record_write_hash(AotWriter *writer, uint64_t hash);

void record_add_to_set(ClassDraft *draft, RecordedSet set, uint32_t index);

/* Adds the class's next method, and frees `parts`. Both are NULL if it never ran. */
void record_add_method(ClassDraft *draft, const Career *career, AotWriter *parts);

/* Frees the draft. The caller frees the result. */
AotWriter record_finish(ClassDraft *draft);
