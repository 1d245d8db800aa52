/* runtime/service/counters.h: the VM's own counters, under the names that jps, jstat and VisualVM read.
 *
 * One thread samples them, and copies them and the library's to the shared file. Nothing else writes that, so
 * no pause ever waits for the disk. A program that ends within 50 ms never pays for the file.
 */
#pragma once

/* Starts that thread, unless -XX:-UsePerfData. The library has booted. */
void counters_start(void);

/* Takes a sample now, for a tool that runs in this VM. The caller is not running Java. */
void counters_refresh(void);

/* Removes the file for good. */
void counters_withdraw(void);
