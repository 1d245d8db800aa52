/* runtime/service/counter_values.h: the VM's own counters, under the names that tools know from HotSpot.
 *
 * Every value is measured. A counter that describes a mechanism which Kiln lacks is absent. One thread calls
 * at a time, attached or not, once the heap exists.
 */
#pragma once
#include "base/basics.h"

/* Brings the counter block up to date; the first call adds the counters. `boot_nanos` is the uptime at which
 * the VM finished booting, or 0. */
void counter_values_sample(int64_t boot_nanos);
