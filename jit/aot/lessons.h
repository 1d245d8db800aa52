/* jit/aot/lessons.h: what an optimising compilation teaches a later run, which can then make the same code at
 * the right moment and at less cost. Only a training run takes lessons. */
#pragma once
#include "base/map.h"
#include "runtime/aot/stream.h"
#include "runtime/model/method.h"

/* Of a compilation that is under way. {0} is a start. */
typedef struct Lessons {
    Map needs;         /* a set of AotNames */
    AotWriter choices; /* as in a record */
} Lessons;

/* The parts of a record. */
typedef struct KeptLessons {
    uint32_t needs_size, choices_size;
    uint8_t bytes[];
} KeptLessons;

/* Notes that code which runs so often, for each run of the method, could not be made as well before the class
 * is initialised. `lessons` may be NULL. */
void lessons_note_need(Lessons *lessons, const Class *class, float frequency);

/* The short form of a Candidate's key. */
static inline uint32_t lessons_key_of_call(uintptr_t key)
{
    return (uint32_t)(key >> 36) | 1;
}

/* The calls that the call tree has inlined. The first comes before them all. */
void lessons_begin_choices(Lessons *lessons);
void lessons_note_choice(Lessons *lessons, uintptr_t key);

/* A copy that is freed with the method. */
const KeptLessons *lessons_keep(const Lessons *lessons, const Method *method);

/* Leaves them empty. */
void lessons_release(Lessons *lessons);
