#include "jit/aot/record.h"

/* ---- Reading ---- */

/* Where a set starts in the record, or with SET_COUNT the methods. */
static uint64_t offset_of(const ClassRecord *class, RecordedSet set)
{
    uint64_t offset = sizeof *class + (uint64_t)class->method_count * sizeof *class->method_ends;
    for (RecordedSet earlier = 0; earlier < set; earlier++)
        offset += class->set_sizes[earlier];
    return offset;
}

const ClassRecord *record_open(AotReader entry)
{
    const ClassRecord *class = (const ClassRecord *)entry.at;
    size_t size = aot_reader_left(&entry);
    return size >= sizeof *class && class->size == size && offset_of(class, SET_COUNT) <= size ? class : NULL;
}

bool record_set_has(const ClassRecord *class, RecordedSet set, uint32_t index)
{
    return index / 8 < class->set_sizes[set] &&
           ((const uint8_t *)class)[offset_of(class, set) + index / 8] >> index % 8 & 1;
}

/* Leaves `rest` at the method's parts. */
static bool read_career(const ClassRecord *class, uint32_t index, Career *career, AotReader *rest)
{
    if (index >= class->method_count)
        return false;
    uint64_t first = offset_of(class, SET_COUNT), start = first + (index ? class->method_ends[index - 1] : 0),
             end = first + class->method_ends[index];
    if (start >= end || end > class->size)
        return false;
    *rest = aot_reader_of((const uint8_t *)class + start, end - start);
    *career = (Career){.tier = record_read_count(rest)};
    if (aot_reader_left(rest)) {
        career->warm_at = record_read_count(rest);
        career->optimised_heat = record_read_count(rest);
        career->optimised_size = record_read_count(rest);
    }
    return true;
}

bool record_find_career(const ClassRecord *class, uint32_t index, Career *career)
{
    return read_career(class, index, career, &(AotReader){0});
}

bool record_find_method(const ClassRecord *class, uint32_t index, MethodRecord *method)
{
    AotReader rest;
    if (!read_career(class, index, &method->career, &rest))
        return false;
    for (RecordPart part = 0; part < PART_COUNT; part++) {
        uint32_t length = aot_reader_left(&rest) ? record_read_count(&rest) : 0;
        method->parts[part] = aot_reader_of(aot_read_bytes(&rest, length), length);
    }
    return true;
}

uint64_t record_read_hash(AotReader *reader)
{
    uint64_t hash = 0;
    const uint8_t *bytes = aot_read_bytes(reader, sizeof hash);
    if (bytes)
        memcpy(&hash, bytes, sizeof hash);
    return hash;
}

/* ---- Writing ---- */

ClassDraft record_draft_with_sets_of(const ClassRecord *class)
{
    ClassDraft draft = {0};
    for (RecordedSet set = 0; set < SET_COUNT; set++)
        aot_write_bytes(&draft.sets[set], (const uint8_t *)class + offset_of(class, set),
                        class->set_sizes[set]);
    return draft;
}

void record_write_hash(AotWriter *writer, uint64_t hash)
{
    aot_write_bytes(writer, &hash, sizeof hash);
}

void record_add_to_set(ClassDraft *draft, RecordedSet set, uint32_t index)
{
    while (draft->sets[set].count <= index / 8)
        aot_write_byte(&draft->sets[set], 0);
    draft->sets[set].at[index / 8] |= (uint8_t)(1 << index % 8);
}

static void move_bytes(AotWriter *to, AotWriter *from)
{
    aot_write_bytes(to, from->at, from->count);
    VECTOR_FREE(*from);
}

/* Most methods have no career and no part, so the zeros at the end are left out. */
static void write_method(AotWriter *writer, const Career *career, AotWriter *parts)
{
    uint32_t needed = writer->count + 1;
    const uint32_t numbers[] = {career->tier, career->warm_at, career->optimised_heat,
                                career->optimised_size};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        aot_write_number(writer, numbers[i]);
        needed = numbers[i] ? writer->count : needed;
    }
    for (RecordPart part = 0; part < PART_COUNT; part++) {
        uint32_t length = parts[part].count;
        aot_write_number(writer, length);
        move_bytes(writer, &parts[part]);
        needed = length ? writer->count : needed;
    }
    writer->count = needed;
}

void record_add_method(ClassDraft *draft, const Career *career, AotWriter *parts)
{
    if (career)
        write_method(&draft->methods, career, parts);
    aot_write_bytes(&draft->method_ends, &draft->methods.count, sizeof(uint32_t));
}

AotWriter record_finish(ClassDraft *draft)
{
    ClassRecord class = {.method_count = draft->method_ends.count / sizeof *class.method_ends};
    for (RecordedSet set = 0; set < SET_COUNT; set++)
        class.set_sizes[set] = draft->sets[set].count;
    class.size = (uint32_t)offset_of(&class, SET_COUNT) + draft->methods.count;

    AotWriter entry = {0};
    aot_write_bytes(&entry, &class, sizeof class);
    move_bytes(&entry, &draft->method_ends);
    for (RecordedSet set = 0; set < SET_COUNT; set++)
        move_bytes(&entry, &draft->sets[set]);
    move_bytes(&entry, &draft->methods);
    return entry;
}
