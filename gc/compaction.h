/* gc/compaction.h: the full collection, which marks the whole heap and slides what is alive downward.
 *
 * No header is touched: an object's new address is its block's entry in a table, plus the live words before
 * it in the block, which the mark bitmap counts. So one pass both updates references and moves objects.
 * Each worker compacts a lane of regions into that same lane, and so never waits for another.
 */
#pragma once
#include "base/basics.h"

bool compaction_reserve(void);

/* The world is stopped, and no marking is under way. Leaves everything old. If
 * `is_exhaustive`, it leaves no garbage behind and moves humongous objects too, at the price of one lane. */
void compaction_run(unsigned worker_count, bool is_exhaustive);
