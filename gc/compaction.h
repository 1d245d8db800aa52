/* gc/compaction.h: the full collection, which marks the whole heap and slides what is alive downward.
 *
 * It needs no forwarding pointers. A block is the 512 bytes that one word of the mark bitmap covers. An
 * object's new address is its block's entry in a table, plus the live words before it in the block, which the
 * bitmap counts. So one pass can both update references and move objects.
 *
 * The regions are divided into lanes, one for each worker. Objects move only within their lane, so no worker
 * waits for another.
 */
#pragma once
#include "base/basics.h"

bool compaction_reserve(void);

/* The world is stopped, and no marking is under way. Leaves everything old. If `is_exhaustive`, it also
 * compacts nearly full regions and moves humongous objects, and one worker does all the moving. */
void compaction_run(unsigned worker_count, bool is_exhaustive);
