/* runtime/interp/shortcut_steps.h: calls that are done in place, with no frame.
 *
 * A shortcut covers only the cases that cannot throw. For the others it changes nothing and returns false,
 * and the call is made after all.
 */
#pragma once
#include "base/flags.h"
#include "runtime/interp/control_steps.h"
#include "runtime/interp/object_steps.h"

typedef bool Shortcut(const Machine *m, uint64_t *result);

/* Whether the call must really be made for the tier policy's sake. Until a method with bytecode is compiled,
 * a shortcut counts its calls, and declines when the countdown runs out or the method has a profile to
 * fill. */
ALWAYS_INLINE bool must_be_watched(Method *method)
{
    return flags.UseCompiler && !atomic_load_explicit(&method->code, memory_order_relaxed) &&
           (atomic_load_explicit(&method->profile, memory_order_relaxed) || count_down(method));
}

STEP end_call(Machine *m, uint64_t result)
{
    advance(m, 1);
    drop_floating_accumulators(m);
    m->double_value = as_double(result);
    return produce(m, TYPE_LONG, result);
}

STEP shortcut(Machine *m, Shortcut *attempt, bool has_bytecode)
{
    uint64_t result = 0;
    if ((has_bytecode && must_be_watched(m->cell[1].method)) || UNLIKELY(!attempt(m, &result)))
        return slow_call_after_all;
    return end_call(m, result);
}

ALWAYS_INLINE Slot argument(const Machine *m, uint32_t slot)
{
    return *slot_at(m, m->cell->arguments[slot]);
}

/* For a method that only returns a field of its receiver, whose offset is in `a`. A virtual call checks that
 * the receiver's class has that very method, and otherwise makes the ordinary call. */
STEP call_getter(Machine *m, CallKind kind, BasicType type)
{
    const Object *receiver = argument(m, 0).object;
    const Cell *data = m->cell + 1;
    if (UNLIKELY(!receiver))
        return slow_null_pointer;
    if (kind == CALL_VIRTUAL && UNLIKELY(object_class(receiver)->vtable[data->index] != data->method))
        return m->table[DO_CALL_VIRTUAL_1];
    return end_call(m, load_value(type, (const char *)receiver + m->cell->a));
}

ALWAYS_INLINE bool give(uint64_t *result, uint64_t bits)
{
    *result = bits;
    return true;
}

/* Objects and threads */

ALWAYS_INLINE bool get_class(const Machine *m, uint64_t *result)
{
    const Object *object = argument(m, 0).object;
    return object && give(result, (uintptr_t)object_class(object)->mirror);
}

ALWAYS_INLINE bool require_non_null(const Machine *m, uint64_t *result)
{
    return argument(m, 0).object && give(result, argument(m, 0).bits);
}

ALWAYS_INLINE bool current_thread(const Machine *m, uint64_t *result)
{
    return give(result, (uintptr_t)m->thread->current);
}

ALWAYS_INLINE bool scoped_value_cache(const Machine *m, uint64_t *result)
{
    return give(result, (uintptr_t)m->thread->scoped_value_cache);
}

ALWAYS_INLINE bool check_bounds(const Machine *m, uint64_t *result)
{
    int32_t index = argument(m, 0).i;
    return index >= 0 && index < argument(m, 1).i && give(result, (uint32_t)index);
}

/* Numbers */

ALWAYS_INLINE bool same_bits(const Machine *m, uint64_t *result)
{
    return give(result, argument(m, 0).bits);
}

ALWAYS_INLINE bool square_root(const Machine *m, uint64_t *result)
{
    return give(result, double_bits(sqrt(argument(m, 0).d)));
}

ALWAYS_INLINE bool int_min(const Machine *m, uint64_t *result)
{
    return give(result, (uint32_t)MIN(argument(m, 0).i, argument(m, 1).i));
}

ALWAYS_INLINE bool int_max(const Machine *m, uint64_t *result)
{
    return give(result, (uint32_t)MAX(argument(m, 0).i, argument(m, 1).i));
}

ALWAYS_INLINE bool int_leading_zeros(const Machine *m, uint64_t *result)
{
    return give(result, (uint32_t)__builtin_clzg((uint32_t)argument(m, 0).i, 32));
}

ALWAYS_INLINE bool int_trailing_zeros(const Machine *m, uint64_t *result)
{
    return give(result, (uint32_t)__builtin_ctzg((uint32_t)argument(m, 0).i, 32));
}

ALWAYS_INLINE bool long_leading_zeros(const Machine *m, uint64_t *result)
{
    return give(result, (uint32_t)__builtin_clzg(argument(m, 0).bits, 64));
}

ALWAYS_INLINE bool long_trailing_zeros(const Machine *m, uint64_t *result)
{
    return give(result, (uint32_t)__builtin_ctzg(argument(m, 0).bits, 64));
}

/* Strings */

typedef struct Text {
    const uint8_t *bytes;
    uint32_t size;
    uint8_t coder; /* log2 of a character's size */
} Text;

/* False also for a string that was allocated but never constructed. */
ALWAYS_INLINE bool read_text(const Object *string, Text *text)
{
    const Object *value = string ? KNOWN_REF(string, String_value) : NULL;
    if (!value)
        return false;
    *text = (Text){ARRAY_ELEMENTS(uint8_t, value), (uint32_t)array_length(value),
                   KNOWN_FIELD(uint8_t, string, String_coder)};
    return true;
}

ALWAYS_INLINE bool string_size(const Machine *m, uint64_t *result)
{
    Text text;
    return read_text(argument(m, 0).object, &text) && give(result, text.size >> text.coder);
}

ALWAYS_INLINE bool string_character(const Machine *m, uint64_t *result)
{
    Text text;
    uint32_t index = (uint32_t)argument(m, 1).i;
    if (!read_text(argument(m, 0).object, &text) || index >= text.size >> text.coder)
        return false;
    return give(result, text.coder ? ((const uint16_t *)text.bytes)[index] : text.bytes[index]);
}

ALWAYS_INLINE bool string_equals(const Machine *m, uint64_t *result)
{
    const Object *string = argument(m, 0).object;
    const Object *other = argument(m, 1).object;
    if (string && (string == other || !other || other->shape != string->shape))
        return give(result, string == other);
    Text a;
    Text b;
    return read_text(string, &a) && read_text(other, &b) &&
           give(result, a.size == b.size && a.coder == b.coder && memcmp(a.bytes, b.bytes, a.size) == 0);
}

ALWAYS_INLINE bool string_starts_with(const Machine *m, uint64_t *result)
{
    Text text;
    Text prefix;
    if (!read_text(argument(m, 0).object, &text) || !read_text(argument(m, 1).object, &prefix) ||
        text.coder != prefix.coder)
        return false;
    int64_t offset = (int64_t)argument(m, 2).i * (1 << text.coder);
    return give(result, offset >= 0 && offset + prefix.size <= text.size &&
                            memcmp(text.bytes + offset, prefix.bytes, prefix.size) == 0);
}
