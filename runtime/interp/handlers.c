/* runtime/interp/handlers.c: makes a handler of each row of op_table.h. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Kiln's own symbols are then reached without the global offset table. */
#pragma GCC visibility push(hidden)
#include "runtime/interp/op_trace.h"
#include "runtime/interp/shortcut_steps.h"
#pragma GCC visibility pop

#ifdef KILN_OP_TRACE
#define TRACED(name, step)                                                       \
    ({                                                                           \
        Machine before = *m;                                                     \
        Handler *slow_path = (step);                                             \
        bool goes_on = !slow_path && !m->has_jumped && m->frame == before.frame; \
        op_trace_note(name, before.cell, goes_on ? m->cell : NULL);              \
        slow_path;                                                               \
    })
#else
#define TRACED(name, step) (step)
#endif

#define X(name, step, ...)                                        \
    STEP step_##name(Machine *m)                                  \
    {                                                             \
        return TRACED(#name, step(m __VA_OPT__(, ) __VA_ARGS__)); \
    }                                                             \
    static DEFINE_HANDLER(handle_##name, step_##name)
FAST_OPS(X)
#undef X

#define X(first, second)                                                  \
    STEP step_##first##__##second(Machine *m)                             \
    {                                                                     \
        Handler *slow_path = step_##first(m);                             \
        return slow_path || m->has_jumped ? slow_path : step_##second(m); \
    }                                                                     \
    static DEFINE_HANDLER(handle_##first##__##second, step_##first##__##second)
PAIRS(X)
#undef X

// clang-format off
Handler *const machine_handlers[OP_COUNT] = {
#define X(name, ...) [DO_##name] = handle_##name,
    FAST_OPS(X)
#undef X
#define X(name, slow_path) [DO_##name] = slow_##slow_path,
    SLOW_OPS(X)
#undef X
#define X(first, second) [DO_##first##__##second] = handle_##first##__##second,
    PAIRS(X)
#undef X
};
// clang-format on

__attribute__((preserve_none)) uint64_t slow_leave(HANDLER_PARAMETERS)
{
    (void)cell, (void)frame, (void)thread, (void)table, (void)head, (void)double_value, (void)float_value;
    return bits;
}
