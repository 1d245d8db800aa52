/* base/basics.h: the macros and helpers that every file uses. */
#pragma once
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define MIN(a, b)                      \
    ({                                 \
        auto min_a = (a);              \
        auto min_b = (b);              \
        min_a < min_b ? min_a : min_b; \
    })
#define MAX(a, b)                      \
    ({                                 \
        auto max_a = (a);              \
        auto max_b = (b);              \
        max_a > max_b ? max_a : max_b; \
    })
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)
#define GB ((size_t)1 << 30)

/* Reports a fault in the VM itself and aborts. Never for a fault in the user's input. */
[[noreturn]] void fatal_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);
#define FATAL(...) fatal_at(__FILE__, __LINE__, __VA_ARGS__)

/* REQUIRE is checked in every build, ASSERT only in one with KILN_ASSERTIONS. */
#define REQUIRE(condition) (LIKELY(condition) ? (void)0 : FATAL("failed: %s", #condition))
#ifdef KILN_ASSERTIONS
#define ASSERT(condition) REQUIRE(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

/* `alignment` is a power of two. */
static inline size_t align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

static inline size_t align_down(size_t size, size_t alignment)
{
    return size & ~(alignment - 1);
}

static inline bool is_power_of_two(uint64_t value)
{
    return value != 0 && (value & (value - 1)) == 0;
}
