/* gc/account.h: where a pause's time goes, and how much of its work would not divide among more processors.
 * It is kept only while gc+phases=debug is logged.
 *
 * The account is open from before the world stops until after it has resumed. The leader is busy for all of
 * that time, and a helper while it runs a task, except when either is looking or waiting for work.
 *
 *   work     the processor time of busy workers
 *   serial   the part of it that was used while no other worker was busy, or under account_lock
 *
 * So work is serial unless it is seen not to be: code outside a phase, a helper that comes late, one long
 * piece and a linked list all count, and spinning does not dilute them.
 */
#pragma once
#include "base/basics.h"

#include <pthread.h>

/* Of a step or a whole pause, in nanoseconds. */
typedef struct AccountEntry {
    const char *name;
    int64_t elapsed;
    int64_t work;
    int64_t serial;
    int64_t locked;        /* the part of `serial` that others worked beside */
    int64_t longest_piece; /* of those claimed; no number of workers could make the step shorter */
} AccountEntry;

/* For the leader. Closing stops the clocks, unless that has been done. It then logs the account, if
 * account_name has been called, and returns its total. */
void account_open(void);
void account_stop(void);
AccountEntry account_close(void);
void account_name(uint32_t pause_id);
/* A line that is logged with the account, when the world runs again. */
void account_note(const char *format, ...) PRINTF_LIKE(1, 2);

/* The time from now on goes under `name`, a constant. Returns the name that it went under until now. Only the
 * leader calls, and never from a task. */
const char *account_step(const char *name);

/* For a lock that workers take in a pause. */
void account_lock(pthread_mutex_t *lock);
void account_unlock(pthread_mutex_t *lock);

/* For gc/workers.c and gc/claim.c. */
void account_set_busy(unsigned worker, bool is_busy);
void account_begin_piece(void);
void account_end_piece(void);
