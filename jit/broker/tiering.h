/* jit/broker/tiering.h: what the policy remembers of a warm method, and how its parts call each other.
 *
 *   interpreter -> 1 quick -> 2 profiling -> 3 optimised -> 4 LLVM
 *        ^                        ^-- a stale profile --/
 *        \-- too many failed speculations, a broken assumption, or eviction
 *
 * Threads update the counts without synchronising: a lost update only moves a compilation a little.
 * docs/tiers.md describes the policy as a whole.
 */
#pragma once
#include "base/os.h"
#include "jit/aot/record.h"
#include "jit/ir/compilation.h"

/* The running time that a unit of heat stands for. */
#define HEAT_NANOS (NANOS_PER_MILLI / 10)

typedef struct Tiering {
    /* In the interpreter, since its code was last given up. */
    uint32_t interpreted_work; /* calls and back edges */
    uint32_t loop_work;        /* the same, while no new call has begun */
    uint32_t calls_seen;       /* the count of calls when the policy last looked */
    uint32_t calls_before;     /* and when the code was given up */

    /* How much the method has run while young: see tiering_is_mature. The interpreter has one countdown for
     * calls and back edges, and adds both to `back_edges`; its calls alone are in the profile. */
    RunCounts youth;
    bool is_mature;

    uint32_t heat;     /* of all its code: see heat.c */
    int64_t looped_at; /* when a frame was last sampled that only on-stack replacement could help */
    /* Estimates from its newest code: LLVM's time over it, in units of heat, and the share of its
     * running time that LLVM's code would save. */
    float llvm_cost, llvm_gain;
    ContextProfile *context_profile;
    uint8_t deferrals; /* of tier 3 in a row, each for new profiling code */

    /* For reprofile.c. The times are on the clock of os_monotonic_nanos. */
    int64_t profiled_at, burst_at;
    int64_t forgiven_before;   /* see Compilation */
    int64_t caution_lapses_at; /* when its newest optimised code could first be bolder, or INT64_MAX */
    uint8_t stale_verdicts;    /* in a row */

    /* For foresight.c. */
    Career career;                     /* in this run */
    const struct KeptLessons *lessons; /* of its newest optimised code, or NULL */
    uint32_t needs_met;                /* see recall_needs_are_met */
    bool is_promising;                 /* see foresight_expects_warmth */
    bool is_taught;                    /* its optimised code rests on the training run's context profile */
    bool has_strayed;                  /* from that profile, which is not used again */

    /* For reuse.c: the heat at which cached code is tried again, and a bit for each entry whose code is to be
     * ordinary from now on. */
    uint32_t reuse_heat, entries_done;
    uint32_t provisional_ids[2]; /* by whether it is for a loop: of the code that its first look replaces */

    uint8_t recompilations[TIER_LLVM + 1]; /* by tier: code that was given up, or never installed */
    int64_t last_recompilation_at;
    bool has_failed[TIER_LLVM + 1];
    bool is_queued[TIER_LLVM + 1][2]; /* by whether it is for a loop; under its queue's lock */
    bool is_queued_ahead;             /* likewise */
} Tiering;

typedef struct Request {
    Method *method;
    Tier tier;
    uint32_t osr_bci;
    uint32_t osr_lock_count;
    bool is_opportunistic; /* worth it only while a processor is idle */
    bool is_probe;         /* see reprofile.c */
    bool is_rehearsal;     /* see Compilation. Whoever submits it waits for it */
    bool is_ahead;         /* for tier 1, which the method has not earned yet: see foresight.c */
    bool is_foreseen;      /* for tier 3, from the training run's context profile */
    float payback;         /* if so, how many times over its code repaid its cost there */
} Request;

/* The factor on the wait for a tier. It doubles with every second recompilation there. */
static inline uint32_t tiering_patience(const Tiering *tiering, Tier tier)
{
    return 1U << MIN(tiering->recompilations[tier] / 2, 12);
}

/* ---- policy.c ---- */

/* Submits the request if it may be served at all. It may reach a safepoint, and never throws. */
void tiering_request(Thread *thread, Request request);

/* By how much recompilations and the user's options raise what a warm method must do to reach the tier. */
double tiering_threshold_factor(const Method *method, Tier tier);

/* Gives the method a profile, so that it may be requested although it has not run. */
Tiering *tiering_warm_at_once(Method *method);

/* The method's, which is made if it has none. */
ContextProfile *tiering_make_context_profile(Method *method);

/* Serves a request, on a compiler's thread. */
void tiering_compile(Thread *thread, Request request);

/* Whether the method has run long enough for the stock JVM to have compiled it. Until then, programs can
 * count on objects in its dead locals, and it may have no code that drops them. */
bool tiering_is_mature(Method *method);

/* For metered code. It passes over tiers that could not compile the method. */
Tier tiering_next_tier(const Code *code);

/* The tier of the code in use for an entry of the method. Never reaches a safepoint. */
Tier tiering_present_tier(Method *method, uint32_t osr_bci);

/* Halves the counts of recompilations for each long while since the last. */
void tiering_decay_recompilations(Tiering *tiering);

/* ---- heat.c ---- */

Meter tiering_sample_heat;

/* Sets llvm_cost and llvm_gain from a compilation that has just been installed. */
void tiering_estimate_llvm(const Compilation *compilation);

/* How many times as long code waits for the quick back end, because that would take time from the program. */
float tiering_crowding_factor(void);

/* ---- reprofile.c ---- */

bool tiering_reprofiles(void);

/* Of tier 3 code: whether it is to be probed soon, and has not been yet. */
bool tiering_awaits_first_look(const Code *code);

/* For code that has just been sampled. Returns whether it is being reprofiled, and so should not be promoted
 * yet. It may reach a safepoint, and never throws. */
bool tiering_reprofile_if_due(Thread *thread, Code *code);

/* For a speculation that has failed in a probe. */
void tiering_note_probe_failure(Tiering *tiering);

typedef enum FrameFate : uint8_t {
    FRAME_STAYS,
    FRAME_LEAVES, /* for the interpreter, which enters the partner's code */
    FRAME_CLIMBS, /* as it would in code without a partner */
} FrameFate;

/* For code that has just been sampled, within the loop at `bci` or NOT_OSR: ends or begins its probe's burst.
 * Never reaches a safepoint. */
FrameFate tiering_take_turns(Code *code, uint32_t bci);

/* ---- foresight.c. None throws or reaches a safepoint. ---- */

/* At a method's first call: whether it should have tier 1 code before it has earned that. */
bool foresight_expects_warmth(const Method *method);

/* For tier 1 code that would request tier 2 at `usual_heat`. It may change the request, and returns the heat
 * for that. */
float foresight_plan_optimising(const Code *code, Request *request, float usual_heat);

/* Whether the method went on to LLVM in training, and has behaved as it did there. */
bool foresight_expects_llvm(const Method *method);

/* Gives the method the training run's context profile, for its optimised code and for that code's probes. */
void foresight_adopt_context(Method *method);

/* See Compilation.repeats_choices. */
bool foresight_repeats_choices(Request request);

/* A speculation has failed, so the interpreter must profile again all that the code has inlined. */
void foresight_note_failure(const Code *code);

/* For code that is given up. Returns whether the cache is to blame, and not the method. */
bool foresight_excuses_loss(const Code *code);

/* The method no longer does what it did in training, if it ever did. */
void foresight_note_straying(Tiering *tiering);

/* These keep the method's career. */
void foresight_note_warm(Tiering *tiering);
void foresight_note_installed(const Compilation *compilation, Request request);

/* ---- watch.c ---- */

/* Samples one running thread, and returns how long to wait before the next time. It may reach a safepoint. */
int64_t tiering_watch(Thread *thread);

/* ---- queue.c ---- */

void tiering_start_queues(void);

/* Has the request served by a compiler's thread, unless a like one is waiting. Under -Xbatch it waits for
 * that. */
void tiering_submit(Thread *thread, Request request);

/* Sees that there is a thread to watch tier 4 code, though LLVM has not been asked for any. */
void tiering_start_watching(Thread *thread);

/* Whether LLVM would take no time from the program, as far as its last compilations have shown. */
bool tiering_has_idle_processor(void);

/* ---- compile_all.c ---- */

/* Obeys -XX:CompileAllIn, and reports on standard output. Never throws. */
void tiering_compile_all(Thread *thread);
