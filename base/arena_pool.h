/* base/arena_pool.h: the pool from which arenas take their first chunks. */
#pragma once
#include "base/block_pool.h"

BlockPool *arena_pool(void);
