/* runtime/link/verdict_entry.h: the bytes of a verdict in the AOT cache. Nothing here needs a running VM.
 *
 *     entry:    the number of superclasses, their names from the nearest up, and then questions to the end
 *     question: its kind, its answer, subject, target, and for a member its descriptor
 */
#pragma once
#include "classfile/verifier.h"
#include "runtime/aot/stream.h"

void verdict_entry_write_question(AotWriter *writer, const VerifierQuestion *question);

typedef struct VerdictEntry {
    Arena arena;
    VECTOR(const char *) superclasses; /* they point into the entry's bytes */
    VECTOR(VerifierQuestion) questions;
} VerdictEntry;

/* Fills an entry that is {0}. False if the bytes are malformed. Either way the caller releases it. */
bool verdict_entry_read(VerdictEntry *entry, AotReader reader);
void verdict_entry_release(VerdictEntry *entry);
