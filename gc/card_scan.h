/* gc/card_scan.h: scanning the cards that are an evacuation's roots (gc/card_roots.h). Private to its trace.
 */
#pragma once
#include "gc/evacuator.h"

/* Claims and scans cards until none is left. It may leave work on the worker's stack. */
void card_scan_roots(Evacuator *self);

/* For an entry of the kind WORK_CARD. */
void card_scan_shared(Evacuator *self, uint8_t *card);
