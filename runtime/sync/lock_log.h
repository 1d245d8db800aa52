/* runtime/sync/lock_log.h: -Xlog:locks. Nothing here reaches a safepoint. Private to this room.
 *
 * At level debug each event is a line. At level info, totals by class and the most contended monitors are
 * written as the VM exits.
 */
#pragma once
#include "runtime/sync/lock.h"

typedef enum Revocation { REVOCATION_SINGLE, REVOCATION_BULK, REVOCATION_FINAL } Revocation;

bool lock_log_is_enabled(void);

void lock_log_revocation(const Object *object, Revocation revocation);
void lock_log_inflation(const Object *object, const char *cause);
void lock_log_deflation(const Object *object);

/* A thread slept for `nanos` to enter the monitor of `object`. */
void lock_log_contention(const Object *object, int64_t nanos);
