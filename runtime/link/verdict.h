/* runtime/link/verdict.h: the verifier's verdicts in the AOT cache. See docs/aot-design.md.
 *
 * (1) There is an entry under a class's key only if those bytes have passed every format check, without
 *     --enable-preview, and then the type checker.
 * (2) The entry has all else that the verdict followed from (see VerifierQuestion). It counts only for a
 * class of which all that is still true. Any other is verified in full, and so gets the same errors as with
 * no cache. (3) Under -Xverify:all no entry is used or made.
 *
 * Any thread may call. Only verdict_recall reaches safepoints and throws, through the host.
 */
#pragma once
#include "base/map.h"
#include "runtime/aot/part.h"
#include "runtime/link/verdict_entry.h"

extern const AotPart verdict_part;

/* ---- Using ---- */

/* Whether a key is worth computing. */
bool verdict_may_exist(void);

bool verdict_vouches_for_format(AotKey key);

/* True if the cache makes verifying needless. `*verdict` is then VERDICT_VALID or VERDICT_LOAD_FAILED. */
bool verdict_recall(const ClassVersion *version, const VerifierHost *host, Verdict *verdict);

/* ---- Training ---- */

bool verdict_is_wanted(const ClassVersion *version);

/* The distinct questions of one verification. {0} has none. */
typedef struct VerdictNotes {
    AotWriter questions;
    Arena arena;
    Map asked; /* by a hash of the question */
} VerdictNotes;

void verdict_note(VerdictNotes *notes, const VerifierQuestion *question);

/* Puts the entry if the class is valid, and releases the notes. */
void verdict_end_notes(VerdictNotes *notes, Class *class, Verdict verdict);
