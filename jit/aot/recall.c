#include "jit/aot/recall.h"

#include "base/flags.h"
#include "base/log.h"
#include "jit/aot/lessons.h"
#include "runtime/aot/cache.h"
#include "runtime/aot/names.h"
#include "runtime/link/resolve_ahead.h"
#include "runtime/model/seal.h"
#include "runtime/model/version.h"

bool recall_is_on;

/* Profile.recall. */
enum { NOT_RECALLED, LACKS_CLASSES, RECALLED };

static struct {
    _Atomic uint32_t classes, unknown_classes, profiles;
} counts;

void recall_start(void)
{
    recall_is_on = aot_role.is_using && flags.AOTReplayTraining && aot_has(AOT_PROFILES);
}

/* ---- Records ---- */

/* Code that trusted these fields would only be thrown away when the program comes to write them. */
static void unseal_fields(const Class *class, const ClassRecord *record)
{
    for (uint32_t i = 0; record->set_sizes[SET_UNSEALED] && i < class->field_count; i++)
        if (record_set_has(record, SET_UNSEALED, i))
            seal_try_break(&class->fields[i]);
}

const ClassRecord *recall_class(ClassVersion *version)
{
    static const ClassRecord unknown;
    if (!recall_is_on)
        return &unknown;
    const ClassRecord *record =
        (const ClassRecord *)atomic_load_explicit(&version->recalled, memory_order_acquire);
    if (record)
        return record;
    record = record_open(aot_find(AOT_PROFILES, (AotKey){{aot_name_of_version(version)}})) ?: &unknown;
    ++*(record == &unknown ? &counts.unknown_classes : &counts.classes);
    unseal_fields(version->class, record);
    atomic_store_explicit(&version->recalled, (const uint8_t *)record, memory_order_release);
    return record;
}

static bool find_method(const Method *method, MethodRecord *record)
{
    return method->info && record_find_method(recall_class(method->version), method_index(method), record);
}

static AotReader find_part(const Method *method, RecordPart part)
{
    MethodRecord record;
    return find_method(method, &record) ? record.parts[part] : (AotReader){0};
}

Career recall_career(const Method *method)
{
    Career career = {0};
    if (method->info)
        record_find_career(recall_class(method->version), method_index(method), &career);
    return career;
}

bool recall_has_run(const Method *method)
{
    return method->info &&
           record_find_career(recall_class(method->version), method_index(method), &(Career){0});
}

bool recall_awaits_override(const Method *method)
{
    return method->info && !method->is_overridden &&
           record_set_has(recall_class(method->version), SET_OVERRIDDEN, method_index(method));
}

/* ---- Counts. What this run has counted stays, and recalling twice changes nothing. ---- */

static void raise_count(uint32_t *count, uint32_t least)
{
    if (*count < least)
        *count = least;
}

static bool can_have_instances(const Class *class)
{
    return class_is_array(class) ||
           (class->state >= CLASS_LINKED && !(class->access & (ACC_ABSTRACT | ACC_INTERFACE)));
}

/* The class's own row or else a free one, or NULL. With no class, a free one. */
static TypeRow *row_for(TypeProfile *types, uint32_t width, const Class *class)
{
    TypeRow *found = NULL;
    for (TypeRow *row = types->rows + width; row-- != types->rows;) {
        if (class && row->class == (uintptr_t)class)
            return row;
        found = row->class ? found : row;
    }
    return found;
}

/* Returns whether all its classes were there. */
static bool recall_types(AotReader *reader, TypeProfile *types, uint32_t width, const Loader *near)
{
    uint64_t others = record_read_count(reader);
    raise_count(&types->nulls, record_read_count(reader));
    AotName names[CONTEXT_TYPE_WIDTH];
    bool is_whole = true;
    for (uint32_t i = 0, row_count = aot_read_index(reader, width + 1); i < row_count; i++) {
        names[i] = record_read_hash(reader);
        uint32_t count = record_read_count(reader), earlier_twins = 0;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            earlier_twins += names[earlier] == names[i];
        const Class *class = aot_find_class(names[i], near, earlier_twins);
        bool is_there = class && can_have_instances(class);
        TypeRow *row = is_there ? row_for(types, width, class) : NULL;
        is_whole &= is_there;
        if (row) {
            raise_count(&row->count, count);
            row->class = (uint32_t)(uintptr_t)class;
        } else {
            others += count;
        }
    }
    /* While a row is free, this run has counted no others. */
    others = row_for(types, width, NULL) ? others : MAX(others, (uint64_t)types->others);
    types->others = (uint32_t)MIN(others, (uint64_t)UINT32_MAX);
    return is_whole;
}

static void recall_words(AotReader *reader, uint32_t *words, uint32_t word_count)
{
    for (uint32_t i = 0; i < word_count; i++)
        raise_count(&words[i], record_read_count(reader));
}

static bool recall_sites(AotReader *reader, Profile *profile)
{
    uint16_t inlined_size = (uint16_t)record_read_count(reader);
    profile->inlined_size = profile->inlined_size ?: inlined_size;
    bool is_whole = true;
    for (uint32_t i = 0; i < profile->site_count; i++) {
        uint32_t *words = &profile->words[profile->sites[i].offset],
                 word_count = profile_site_words(profile, i);
        if (word_count)
            recall_words(reader, words, word_count);
        else
            is_whole &= recall_types(reader, (TypeProfile *)words, PROFILE_TYPE_WIDTH,
                                     profile->method->holder->loader);
    }
    return is_whole;
}

static void recall_failures(AotReader *reader, Method *method)
{
    while (aot_reader_left(reader)) {
        uint32_t bci = record_read_count(reader);
        Failure failure = (Failure)aot_read_index(reader, FAILURE_COUNT);
        if (!reader->has_failed && !profile_failure_lapses_at(method, bci, failure))
            profile_note_failure(method, bci, failure);
    }
}

Profile *recall_make_profile(Method *method)
{
    Profile *profile = method->profile;
    if (profile)
        return profile;
    Profile *made = profile_new(method);
    made->is_frozen = recall_career(method).tier != TIER_INTERPRETER;
    return atomic_compare_exchange_strong(&method->profile, &profile, made) ? made : profile;
}

void recall_profile(Method *method)
{
    Profile *profile = method->profile;
    MethodRecord record;
    if ((profile && profile->recall == RECALLED) || !method_has_bytecode(method) ||
        !find_method(method, &record))
        return;
    recall_failures(&record.parts[PART_FAILURES], method);
    if (!aot_reader_left(&record.parts[PART_PROFILE]))
        return;
    profile = recall_make_profile(method);
    counts.profiles += profile->recall == NOT_RECALLED;
    profile->recall = recall_sites(&record.parts[PART_PROFILE], profile) ? RECALLED : LACKS_CLASSES;
}

void recall_context(Method *method, ContextProfile *profile)
{
    for (AotReader reader = find_part(method, PART_CONTEXT); aot_reader_left(&reader);) {
        uintptr_t key = record_read_hash(&reader);
        bool is_settled = aot_read_byte(&reader);
        uint32_t word_count = context_profile_words_of(key);
        if (!key || word_count > aot_reader_left(&reader))
            return;
        void *place = context_profile_counts_to_fill(profile, method->version->space, key, false);
        if (word_count)
            recall_words(&reader, place, word_count);
        else
            recall_types(&reader, place, CONTEXT_TYPE_WIDTH, method->holder->loader);
        if (is_settled)
            context_profile_settle(profile, key);
    }
}

/* ---- Lessons ---- */

bool recall_needs_are_met(const Method *method, uint32_t *met)
{
    AotReader reader = find_part(method, PART_NEEDS);
    uint32_t count = *met;
    for (aot_read_bytes(&reader, count * sizeof(AotName)); aot_reader_left(&reader); *met = ++count) {
        const Class *class = aot_find_class(record_read_hash(&reader), method->holder->loader, 0);
        if (!class || !class_is_initialized(class))
            return false;
    }
    return true;
}

bool recall_choices(const Method *method, Map *keys)
{
    AotReader reader = find_part(method, PART_CHOICES);
    bool are_known = aot_read_byte(&reader);
    while (aot_reader_left(&reader))
        map_put(keys, record_read_count(&reader) | 1, keys);
    return are_known;
}

void recall_resolve(Thread *thread, Method *from, const Instruction *instruction)
{
    if (flags.AOTResolveAhead && resolve_ahead_applies(instruction->opcode) &&
        record_set_has(recall_class(from->version), SET_RESOLVED, instruction->index))
        resolve_ahead(thread, from, instruction);
}

void recall_report(void)
{
    if (recall_is_on)
        log_line(LOG_AOT, LOG_INFO,
                 "Profiles: %u classes were known and %u were not; %u methods' profiles were used",
                 counts.classes, counts.unknown_classes, counts.profiles);
}
