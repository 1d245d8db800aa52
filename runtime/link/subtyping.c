#include "runtime/link/subtyping.h"
#include "base/vector.h"
#include "runtime/model/metaspace.h"

#include <string.h>

typedef VECTOR(Class *) Supers;

static void add_secondaries(Supers *supers, const Class *class)
{
    for (uint32_t i = 0; i < class->secondary_count; i++)
        VECTOR_PUSH(*supers, class->secondary_supers[i]);
}

static int by_bit(const void *left, const void *right)
{
    const Class *one = *(Class *const *)left, *other = *(Class *const *)right;
    if (one->secondary_bit != other->secondary_bit)
        return one->secondary_bit - other->secondary_bit;
    return (one > other) - (one < other);
}

static void set_secondaries(Class *class, Supers *supers)
{
    qsort((void *)supers->at, supers->count, sizeof *supers->at, by_bit);
    uint32_t count = 0;
    VECTOR_EACH (super, *supers)
        if (!count || supers->at[count - 1] != *super) {
            supers->at[count++] = *super;
            class->secondary_filter |= secondary_mask(*super);
        }
    class->secondary_count = count;
    class->secondary_supers = METASPACE_ARRAY(class->space, Class *, count);
    Class **first = class->secondary_supers, **later = first + __builtin_popcountll(class->secondary_filter);
    for (uint32_t i = 0; i < count; i++) {
        bool collides = i > 0 && supers->at[i - 1]->secondary_bit == supers->at[i]->secondary_bit;
        *(collides ? later++ : first++) = supers->at[i];
        class->secondary_collisions |= collides ? secondary_mask(supers->at[i]) : 0;
    }
}

/* Types that are defined at about the same time are often implemented together, so bits are given in turn. */
static uint8_t next_secondary_bit(void)
{
    static _Atomic uint8_t given;
    return given++ % 64;
}

void subtyping_set_up(Class *class, const Class *parent, Class *const *others, uint32_t other_count)
{
    uint32_t depth = parent ? parent->display_index + 1U : 0;
    bool is_secondary = depth >= DISPLAY_SIZE || class_is_interface(class_element(class));
    class->display_index = is_secondary ? DISPLAY_SIZE : (uint8_t)depth;
    class->secondary_bit = is_secondary ? next_secondary_bit() : 0;
    if (parent) {
        memcpy(class->display, parent->display, sizeof class->display);
        class->secondary_filter = parent->secondary_filter;
        class->secondary_collisions = parent->secondary_collisions;
        class->secondary_supers = parent->secondary_supers;
        class->secondary_count = parent->secondary_count;
    }

    Supers supers = {0};
    if (is_secondary)
        VECTOR_PUSH(supers, class);
    else
        class->display[depth] = (uint32_t)(uintptr_t)class;
    for (uint32_t i = 0; i < other_count; i++)
        if (!class_has_secondary_super(class, others[i]))
            add_secondaries(&supers, others[i]);
    if (supers.count) {
        add_secondaries(&supers, class);
        set_secondaries(class, &supers);
    }
    VECTOR_FREE(supers);
}
