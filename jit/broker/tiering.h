/* jit/broker/tiering.h: what the policy remembers of a warm method.
 *
 * Threads update the counts without synchronising: a lost update only moves a compilation a little.
 */
#pragma once
#include "jit/ir/compilation.h"

typedef struct Tiering {
    /* Since its code was last given up. */
    uint32_t interpreted_work; /* calls and back edges */
    uint32_t loop_work;        /* the same, while no new call has begun */
    uint32_t calls_seen;       /* the count of calls when the policy last looked */
    uint32_t calls_before;     /* and when the code was given up */
    uint32_t lost_bets;
    int64_t installed_at;

    /* Quick code counts here. Each budget that it spends is one unit of heat. */
    Meter meter;
    uint32_t heat;
    uint32_t heat_before;
    uint32_t loop_heat;
    uint32_t entries_seen;

    Observation *observation;
    uint32_t observed_heat; /* spent in profiling code, since its code was last given up */

    uint16_t compilations[TIER_LLVM + 1];
    bool has_failed[TIER_LLVM + 1];
    bool is_queued[TIER_LLVM + 1][2]; /* by whether it is for a loop; under its queue's lock */
} Tiering;

typedef struct Request {
    Method *method;
    Tier tier;
    uint32_t osr_bci;
    uint32_t osr_lock_count;
} Request;

/* Has the request served by its tier's thread, unless a like one is waiting. Under -Xbatch it waits for that.
 * It may reach a safepoint, and never throws. (queue.c) */
void queue_submit(Thread *thread, Request request);

/* Serves a request, on its tier's thread. (policy.c) */
void policy_compile(Thread *thread, Request request);
