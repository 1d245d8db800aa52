/* runtime/service/counters.h: the VM's own counters, under the names that jps, jstat and VisualVM read.
 *
 * One thread samples them all, and nothing else in the VM writes the shared file. So no pause ever waits for
 * the disk behind it.
 */
#pragma once

/* Starts that thread, unless -XX:-UsePerfData. The library has booted. */
void counters_start(void);
