/* runtime/service/counter_file.h: /tmp/hsperfdata_<user>/<pid>, the file through which counters are shared.
 *
 * A VM keeps its file locked, as HotSpot does, since containers that share /tmp may also share process ids.
 * Any thread may call, attached or not.
 */
#pragma once
#include "base/basics.h"

/* Maps a new file of `size` zero bytes. NULL if the folder is a link or not the user's alone, or the disk is
 * full. Called at most once. */
void *counter_file_create(size_t size);

/* These two do nothing unless the file was made. The second removes what killed VMs left behind. */
void counter_file_remove(void);
void counter_file_remove_stale(void);

/* Writes a copy that only the user can read, over any file at `path` but not through a link. False, with
 * errno set, on failure. */
bool counter_file_save(const char *path, const void *counters, size_t size);

/* Maps another VM's file for reading. `user` may be NULL. NULL if the process publishes no counters. */
void *counter_file_map(const char *user, int32_t process, size_t *size);
