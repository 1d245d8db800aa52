/* Arrays.sort of ints, longs, floats and doubles. The library has set NaNs and negative zeros aside. */
#include "runtime/routine/kernels.h"
#include "runtime/routine/support.h"

/* The library forks its parallel sort, and merges the runs of an array, only above this many elements. */
enum { LARGE = 4096 };

/* An array that starts with a run of this share of its length is likely to have few, and the library's merge
 * is then faster. Chosen, not measured. */
enum { LONG_RUN_DIVISOR = 8 };

#define DEFINE_SORT(name, Type, is_float)                                                               \
    static int64_t name##_range(Type elements[], size_t count)                                          \
    {                                                                                                   \
        size_t rising = 1, falling = 1;                                                                 \
        while (rising < count && elements[rising - 1] <= elements[rising])                              \
            rising++;                                                                                   \
        if (rising >= count)                                                                            \
            return 0;                                                                                   \
        while (count > LARGE && falling < count && elements[falling - 1] >= elements[falling])          \
            falling++;                                                                                  \
        if (count > LARGE && MAX(rising, falling) >= count / LONG_RUN_DIVISOR)                          \
            return ROUTINE_DECLINED;                                                                    \
        return kernel_sort((SortKind){sizeof(Type), is_float}, elements, count) ? 0 : ROUTINE_DECLINED; \
    }                                                                                                   \
    int64_t name(Object *sorter, Object *array, int32_t, int32_t from, int32_t end)                     \
    {                                                                                                   \
        unsigned shift = (unsigned)__builtin_ctz(sizeof(Type));                                         \
        void *elements = span(array, shift, shift, from, end - from);                                   \
        size_t count = (size_t)(end - from);                                                            \
        if (!elements || (sorter && count > LARGE))                                                     \
            return ROUTINE_DECLINED;                                                                    \
        return BOUNDED(count * sizeof(Type), name##_range(elements, count), array);                     \
    }

DEFINE_SORT(routine_sort_ints, int32_t, false)
DEFINE_SORT(routine_sort_longs, int64_t, false)
DEFINE_SORT(routine_sort_floats, float, true)
DEFINE_SORT(routine_sort_doubles, double, true)
