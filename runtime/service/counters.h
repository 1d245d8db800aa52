/* runtime/service/counters.h: publishing the counters that jps, jstat and VisualVM read.
 *
 * One thread samples the VM's counters, and copies them and the library's to the shared file. The collector
 * never writes that, so no pause waits for the disk. Under -XX:-UsePerfData these functions do nothing.
 */
#pragma once

/* Starts that thread, which makes the file while the caller goes on booting. The heap exists. */
void counters_start(void);

/* The VM has booted. Returns once the file is there for tools to find. The caller is not running Java. */
void counters_publish(void);

/* Takes a sample now, for a tool that runs in this VM. The caller is not running Java. */
void counters_refresh(void);

/* Writes a last sample where -XX:PerfDataSaveFile or -XX:+PerfDataSaveToFile asks. Says on stderr if it
 * cannot. */
void counters_save(void);

/* Removes the shared file for good. */
void counters_withdraw(void);
