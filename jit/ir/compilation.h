/* jit/ir/compilation.h: one request for code, and the compiler's view of the VM while it is served.
 *
 * The compiler's thread is running while it parses, and polls at every instruction; it holds objects only in
 * `objects`. At all other times it is blocked, so that no pass can hold up a safepoint, and looks at the heap
 * only under COMPILATION_SEES_HEAP. Every class that the graph names is kept loaded by its mirror there.
 */
#pragma once
#include "base/map.h"
#include "jit/ir/context_profile.h"
#include "jit/ir/graph.h"
#include "jit/ir/tally.h"
#include "runtime/code/code.h"
#include "runtime/thread/thread.h"

#include <stdio.h>

/* All but the last have the quick back end. */
typedef enum Tier : uint8_t {
    TIER_INTERPRETER,
    TIER_QUICK,     /* inlines little, and its only optimisation pass is value numbering */
    TIER_PROFILING, /* inlines as the next two will, and fills a ContextProfile */
    TIER_OPTIMISED, /* has every pass */
    TIER_LLVM,
} Tier;

/* How code tells the tier policy that it is hot. Each entry and back edge takes its cost from the thread's
 * meter_budget, and makes this call when that falls below zero. `bci` is the header of the method's own loop
 * around that place, or NOT_OSR. A true result leaves the loop for the interpreter. */
typedef uint64_t Meter(Thread *thread, uint32_t bci, uint32_t lock_count);

/* How much of a young method has run. Threads add to it without synchronising. */
typedef struct RunCounts {
    uint32_t calls, back_edges;
    uint32_t
        enough_calls; /* code counts no further, so that threads soon stop fighting over the cache line */
} RunCounts;

struct Compilation {
    Arena arena;
    Thread *thread;
    Method *method;
    uint32_t id;
    Tier tier;
    uint32_t osr_bci; /* or NOT_OSR */
    uint32_t osr_lock_count;
    Meter *meter; /* NULL: the code does not count */
    /* Not NULL if the method is young. The code then keeps the objects in dead locals alive, as the
     * interpreter does (see classfile/retention.h), and its meters add to these counts. */
    RunCounts *youth;
    ContextProfile *context_profile; /* or NULL */
    FILE *report;                    /* for -XX:+PrintInlining, or NULL */
    struct Remarks *remarks;         /* for -XX:+ExplainJit, or NULL */
    struct Lessons *lessons;         /* to be filled for the AOT cache, or NULL */
    bool repeats_choices;            /* it inlines what the method's code did in training, if that is known */
    struct Transcript *transcript;   /* for the AOT cache, or NULL */
    bool trusts_context_profile;     /* enough to speculate on it alone */
    bool may_defer; /* may end without code, and set is_deferred, to have tier 2 profile more copies */
    /* A check that fails after it was moved before a loop is taken to have failed in its old place. */
    bool trusts_hoisting;
    bool is_rehearsal;       /* only for ExplainJit to watch: its code is thrown away */
    bool is_probe;           /* profiling code that is to stand by, and to fill a recount */
    int64_t forgiven_before; /* it speculates in spite of failures that had lapsed by then */
    bool reports_exactly;    /* every guard notes its own failure, and leaves none to the interpreter */
    bool keeps_vector_calls; /* in LLVM's tier too, as the method has proved too large for LLVM */

    Graph *graph;
    VECTOR(Handle) objects;
    NodeList object_nodes;
    Map nodes_by_address; /* as the objects lay after `addresses_as_of` safepoints */
    uint32_t addresses_as_of;
    VECTOR(Assumption) assumptions;
    Map assumption_numbers;        /* by hash: an index plus one */
    VECTOR(const Method *) bodies; /* see Code */
    Map held;                      /* the classes, versions and bodies that have been noted */
    Map field_aliases;
    uint32_t field_counts[2]; /* of those in that map: the ordinary ones, and the trusted ones */
    uint32_t inlined_bytes;
    bool has_scoped_access; /* see Code */
    bool has_handlers;      /* likewise */
    bool has_vectors;       /* it calls the vector API: see compilation_expands_vectors */
    uint32_t gains[GAIN_COUNT];
    float tight_loop_share; /* of metered code's work: that in loops which neither call nor allocate */
    uint32_t code_size;
    int64_t caution_lapses_at; /* the first of the failures that kept it from a speculation, or 0 */
    bool is_deferred;
    bool lacks_room;     /* in the code cache */
    const char *failure; /* why there is no code */
};

/* The state of the compiler's thread, to be restored at the end of a C block. */
typedef struct CompilerState {
    Thread *thread;
    bool was_running;
} CompilerState;

CompilerState compilation_enter_state(Thread *thread, bool runs);
void compilation_restore_state(const CompilerState *state);

/* Until the enclosing block ends, the thread is running, or is blocked. A change may reach a safepoint. */
#define COMPILER_STATE(compilation, runs)                                                    \
    __attribute__((cleanup(compilation_restore_state))) const CompilerState compiler_state = \
        compilation_enter_state((compilation)->thread, runs)
#define COMPILATION_SEES_HEAP(compilation) COMPILER_STATE(compilation, true)
#define COMPILATION_LEAVES_HEAP(compilation) COMPILER_STATE(compilation, false)

/* The constant for an object, or null. The thread is running, and this reaches no safepoint. */
Node *compilation_object(Compilation *compilation, Object *object);

/* The object of an IR_OBJECT, good until the running thread polls or blocks. */
Object *compilation_object_of(const Compilation *compilation, const Node *node);

/* Keeps `class` loaded, and makes the code invalid when it is later unloaded. */
Class *compilation_hold_class(Compilation *compilation, Class *class);

/* The same for the version that a method belongs to. */
void compilation_hold_version(Compilation *compilation, const ClassVersion *version);

/* method_to_run, held. */
Method *compilation_method_to_run(Compilation *compilation, Method *method);

/* Notes that the code does `method`'s work itself, and so is wrong once that is redefined. */
void compilation_use_body(Compilation *compilation, const Method *method);

/* Whether calls of the vector API become operations on vector types, which only LLVM can compile. */
static inline bool compilation_expands_vectors(const Compilation *compilation)
{
    return compilation->tier == TIER_LLVM && !compilation->keeps_vector_calls;
}

/* Whether the method gains many times over from LLVM's vector code. The API's own methods do not count: they
 * run by themselves only until their callers have that code. */
bool compilation_awaits_vectors(const Compilation *compilation);

/* Whether this speculation has failed, and is not to be made again. */
bool compilation_has_failed(Compilation *compilation, const Method *method, uint32_t bci, Failure failure);

/* The same in this run, for a caller that transcribes what it makes of the answer: see transcript.h. */
bool compilation_heeds_failure(Compilation *compilation, const Method *method, uint32_t bci, Failure failure);

/* Room for the code. If there is none it returns NULL, and has set `failure`. */
Code *compilation_new_code(Compilation *compilation, uint32_t size);

void compilation_assume(Compilation *compilation, Assumption assumption);

/* Whether all instances of `class` are of just that class, assuming so if it is not final. */
bool compilation_is_leaf_class(Compilation *compilation, Class *class);

/* The declared type of a field, parameter or result as `from` sees it, if that is a loaded class that the
 * verifier vouches for; else NULL. */
Class *compilation_declared_class(Compilation *compilation, const Class *from, const char *descriptor);

/* Whether field_is_sealed. If so, the code assumes that it stays so. */
bool compilation_assume_sealed(Compilation *compilation, const Field *field);

/* Whether nothing changes the field once its object is constructed or its class initialised, under that
 * assumption. It need not be declared final. */
bool compilation_trusts_final(Compilation *compilation, const Field *field);

IrAccess compilation_field_access(Compilation *compilation, const Field *field);
