#include "jit/aot/lessons.h"

#include "runtime/aot/names.h"

/* A method does not wait for a class that only a rarer path needs. That path gets an exit or a check, as it
 * would have without a cache. Chosen, not measured. */
#define LEAST_NEEDED_FREQUENCY 0.02F

void lessons_note_need(Lessons *lessons, const Class *class, float frequency)
{
    if (lessons && frequency >= LEAST_NEEDED_FREQUENCY && class_is_initialized(class))
        map_put(&lessons->needs, aot_name_of_class(class), lessons);
}

void lessons_begin_choices(Lessons *lessons)
{
    aot_write_byte(&lessons->choices, true);
}

void lessons_note_choice(Lessons *lessons, uintptr_t key)
{
    aot_write_number(&lessons->choices, lessons_key_of_call(key));
}

const KeptLessons *lessons_keep(const Lessons *lessons, const Method *method)
{
    KeptLessons *kept = method_alloc_metadata(method, sizeof *kept + lessons->needs.count * sizeof(AotName) +
                                                          lessons->choices.count);
    for (uint32_t i = 0; i < lessons->needs.capacity; i++) {
        AotName name = lessons->needs.entries[i].key;
        if (name) {
            memcpy(kept->bytes + kept->needs_size, &name, sizeof name);
            kept->needs_size += sizeof name;
        }
    }
    kept->choices_size = lessons->choices.count;
    if (kept->choices_size)
        memcpy(kept->bytes + kept->needs_size, lessons->choices.at, kept->choices_size);
    return kept;
}

void lessons_release(Lessons *lessons)
{
    map_release(&lessons->needs);
    VECTOR_FREE(lessons->choices);
}
