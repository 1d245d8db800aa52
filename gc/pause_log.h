/* gc/pause_log.h: the lines that a pause logs, in the shape of G1's.
 *
 * Formatting and writing them can take longer than the pause's other serial work, and a full pipe or a slow
 * disk could hold it up without limit. So a pause only notes its figures, and gc/world.c has them written as
 * late as it can. The caller holds the collection lock.
 */
#pragma once
#include "gc/report.h"

/* Writes the first line at once, after any that are left of an earlier pause. */
void pause_log_begin(const Report *report);
void pause_log_evacuation(const EvacuationResult *result);
void pause_log_end(const Report *report, int64_t end, const RegionCensus *census, const HeapUsage *usage);

/* Writes the lines of the pause that has ended, unless that has been done. */
void pause_log_flush(void);
