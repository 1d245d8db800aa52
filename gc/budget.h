/* gc/budget.h: the time that a pause may take, and how much a pause can be given to do in it.
 *
 * Two limits on eden keep the goal. One is for the pause that is forecast. The other is for a pause in which
 * everything survives unannounced: that one must have time to stop copying, and to promote the rest of the
 * young generation in place (gc/promotion.h).
 */
#pragma once
#include "gc/evacuation.h"

/* MaxGCPauseMillis. INFINITY, here and in the next two, under a policy that has no goal unless it is given
 * one. These three follow from the flags, so any thread may ask. */
double budget_goal_nanos(void);

/* What a pause is planned for. It is less than the goal, to leave room for error in the forecast. */
double budget_pause_nanos(void);

/* Pauses grow longer than this only where that lowers the total time spent in them. */
double budget_comfortable_nanos(void);

/* What a mixed pause should free, so that the old generation shrinks in spite of promotion. */
size_t budget_bytes_to_free(void);
/* The most that a mixed pause may spend on old regions. */
double budget_old_nanos(bool has_ample_room);

/* The most bytes of eden that keep the goal. */
double budget_eden_limit(unsigned worker_count);

/* For a pause that began at `start`, and finds `young` bytes, `eden` of them new. */
CopyLimit budget_copy_limit(int64_t start, size_t young, size_t eden, unsigned worker_count);
