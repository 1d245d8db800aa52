/* runtime/aot/cache.h: the AOT cache, as the parts of the VM that fill it see it. See docs/aot-design.md.
 *
 * A cache maps a section and a key to an entry's bytes. A run may use one, train one, or do both. What it
 * finds comes only from the file that it opened, and what it puts goes only to the file that it writes.
 *
 * (1) An entry that is found has the bytes that this build of Kiln put, over this JDK. All else that the
 * entry depends on is its owner's to put in the key, or to check. (2) An entry stands alone: it names other
 * entries by key, if at all. For a run that both uses and trains keeps the old entries that it does not put
 * again or drop, until several such runs have not found them. (3) No entry holds the program's run-time data.
 *
 * Any thread may call, in any state. Nothing here throws or reaches a safepoint.
 */
#pragma once
#include "runtime/aot/section.h"
#include "runtime/aot/stream.h"

/* Start-up sets these before it loads a class, and they never change. */
typedef struct AotRole {
    bool is_using;    /* a cache is open */
    bool is_training; /* one is to be written, so what cannot be gathered later must be put as it arises */
} AotRole;

extern AotRole aot_role;

/* ---- Using ---- */

/* Whether the section has entries, and has not been passed over. */
bool aot_has(AotSection section);

/* The entry's bytes, which are aligned to 8 and last as long as the process. The reader has failed if there
 * is none. Not for an AOT_STREAMED section. Each call checks the whole entry. */
AotReader aot_find(AotSection section, AotKey key);

/* A copy of the entry for the caller to free, or NULL. For an AOT_STREAMED section it costs a system call,
 * unless there is no such entry. */
uint8_t *aot_fetch(AotSection section, AotKey key, size_t *size);

/* Reads no entry. */
bool aot_contains(AotSection section, AotKey key);

/* To list a section. */
uint32_t aot_entry_count(AotSection section);
AotKey aot_entry_key(AotSection section, uint32_t position);

/* Gives up the section for the rest of the run, as when its owner cannot decode an entry. The first call says
 * why, in a clause such as "an entry is malformed". In an AotPart's `start` it obeys -XX:AOTMode=on. */
void aot_pass_over(AotSection section, const char *format, ...) PRINTF_LIKE(2, 3);

/* ---- Training. Both may be called at any time, and the last for a key wins. ---- */

/* Copies the bytes. */
void aot_put(AotSection section, AotKey key, const void *bytes, size_t size);
/* Keeps an entry, old or new, out of the cache that is written. */
void aot_drop(AotSection section, AotKey key);
