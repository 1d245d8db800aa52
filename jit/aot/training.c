#include "jit/aot/training.h"

#include "jit/aot/recall.h"
#include "runtime/aot/cache.h"
#include "runtime/aot/names.h"
#include "runtime/aot/output.h"
#include "runtime/model/loader.h"
#include "runtime/model/pool_entry.h"
#include "runtime/model/seal.h"

/* A program that goes on making new classes would fill any memory with those that have died. */
#define MOST_DOOMED_BYTES (16 * MB)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Map worths; /* of the records that have been put, by name */

/* A doomed class in a row is intact until the row has been cleared: see link/unload.h. */
static void write_types(AotWriter *writer, const TypeProfile *types, uint32_t width)
{
    TypeRow rows[CONTEXT_TYPE_WIDTH] = {};
    uint32_t row_count = 0;
    for (uint32_t i = 0; i < width; i++) {
        rows[row_count] =
            (TypeRow){__atomic_load_n(&types->rows[i].class, __ATOMIC_RELAXED), types->rows[i].count};
        row_count += rows[row_count].class != 0;
    }
    aot_write_number(writer, types->others);
    aot_write_number(writer, types->nulls);
    aot_write_number(writer, row_count);
    for (const TypeRow *row = rows; row < rows + row_count; row++) {
        record_write_hash(writer, aot_name_of_class((const Class *)(uintptr_t)row->class));
        aot_write_number(writer, row->count);
    }
}

static void write_counts(AotWriter *writer, const uint32_t *words, uint32_t word_count, uint32_t type_width)
{
    if (!word_count)
        write_types(writer, (const TypeProfile *)words, type_width);
    for (uint32_t i = 0; i < word_count; i++)
        aot_write_number(writer, words[i]);
}

static void write_profile(AotWriter *writer, const Profile *profile)
{
    aot_write_number(writer, profile->inlined_size);
    for (uint32_t i = 0; i < profile->site_count; i++)
        write_counts(writer, &profile->words[profile->sites[i].offset], profile_site_words(profile, i),
                     PROFILE_TYPE_WIDTH);
}

/* That a class had not come yet says nothing of the next run. */
static void write_failure(uint32_t bci, Failure failure, void *writer)
{
    if (failure == FAILURE_UNRESOLVED || failure == FAILURE_UNINITIALIZED)
        return;
    aot_write_number(writer, bci);
    aot_write_number(writer, failure);
}

static void write_context(AotWriter *writer, const ContextProfile *profile)
{
    SHARED_MAP_EACH (entry, profile->places) {
        if (!context_profile_was_reached(profile, entry->key))
            continue;
        record_write_hash(writer, entry->key);
        aot_write_byte(writer, context_profile_is_settled(profile, entry->key));
        write_counts(writer, context_profile_counts(profile, entry->key),
                     context_profile_words_of(entry->key), CONTEXT_TYPE_WIDTH);
    }
}

/* What this run had no need to learn again stays as the cache in use has it. */
static void carry_over(const MethodRecord *old, Career *career, AotWriter *parts)
{
    for (RecordPart part = 0; part < PART_COUNT; part++)
        if (!parts[part].count)
            aot_write_bytes(&parts[part], old->parts[part].at, aot_reader_left(&old->parts[part]));
    career->tier = MAX(career->tier, old->career.tier);
    career->warm_at = old->career.warm_at ?: career->warm_at;
    career->optimised_heat = MAX(career->optimised_heat, old->career.optimised_heat);
    career->optimised_size = career->optimised_size ?: old->career.optimised_size;
}

static void add_method(ClassDraft *draft, const Method *method, Experience experience)
{
    const Profile *profile = method->profile;
    MethodRecord old = {0};
    bool has_run = record_find_method(recall_class(method->version), method_index(method), &old) ||
                   method->decoded || method->code || profile;
    if (!method_has_bytecode(method) || !has_run) {
        record_add_method(draft, NULL, NULL);
        return;
    }
    AotWriter parts[PART_COUNT] = {0};
    if (profile && !profile->is_frozen)
        write_profile(&parts[PART_PROFILE], profile);
    profile_each_failure(method, write_failure, &parts[PART_FAILURES]);
    if (experience.context_profile)
        write_context(&parts[PART_CONTEXT], experience.context_profile);
    const KeptLessons *lessons = experience.lessons;
    if (lessons) {
        aot_write_bytes(&parts[PART_NEEDS], lessons->bytes, lessons->needs_size);
        aot_write_bytes(&parts[PART_CHOICES], lessons->bytes + lessons->needs_size, lessons->choices_size);
    }
    carry_over(&old, &experience.career, parts);
    record_add_method(draft, &experience.career, parts);
}

static AotWriter encode(ClassVersion *version, ExperienceOf *experience_of)
{
    const Class *class = version->class;
    ClassDraft draft = record_draft_with_sets_of(recall_class(version));
    SHARED_MAP_EACH (entry, version->pool)
        if (!((uintptr_t)entry->value & POOL_FAILED))
            record_add_to_set(&draft, SET_RESOLVED, (uint16_t)entry->key);
    for (uint32_t i = 0; i < class->field_count; i++)
        if (!field_is_sealed(&class->fields[i]))
            record_add_to_set(&draft, SET_UNSEALED, i);
    for (uint32_t i = 0; i < class->method_count; i++) {
        const Method *method = &version->methods[i];
        if (method->is_overridden)
            record_add_to_set(&draft, SET_OVERRIDDEN, i);
        add_method(&draft, method, experience_of(method));
    }
    return record_finish(&draft);
}

/* 0 if none of its methods has run. */
static uint64_t worth_of(const ClassVersion *version, ExperienceOf *experience_of)
{
    uint64_t worth = 0;
    for (const Method *method = version->methods; method < version->methods + version->class->method_count;
         method++) {
        Experience experience = experience_of(method);
        worth += (uint64_t)experience.heat + experience.career.tier + !!method->profile + !!method->decoded;
    }
    return worth;
}

/* Returns the size of what it put. */
static size_t put_if_best(ClassVersion *version, ExperienceOf *experience_of)
{
    uint64_t worth = worth_of(version, experience_of);
    if (!worth)
        return 0;
    AotName name = aot_name_of_version(version);
    AotWriter entry = {0};
    pthread_mutex_lock(&lock);
    if (worth >= (uintptr_t)map_get(&worths, name)) {
        map_put(&worths, name, (void *)worth);
        entry = encode(version, experience_of);
        aot_put(AOT_PROFILES, (AotKey){{name}}, entry.at, entry.count);
    }
    pthread_mutex_unlock(&lock);
    free(entry.at);
    return entry.count;
}

/* A profile that no compilation has asked for has only this run's counts so far. */
static void gather_version(ClassVersion *version, ExperienceOf *experience_of)
{
    for (uint32_t i = 0; recall_is_on && i < version->class->method_count; i++)
        if (version->methods[i].profile || version->methods[i].failures)
            recall_profile(&version->methods[i]);
    put_if_best(version, experience_of);
}

static void gather_class(Class *class, void *context)
{
    if (!class->file || class->state < CLASS_LINKED)
        return;
    ExperienceOf *experience_of = *(ExperienceOf **)context;
    gather_version(&class->first_version, experience_of);
    if (!version_is_first(class->newest_version))
        gather_version(class->newest_version, experience_of);
}

void training_gather(Thread *, ExperienceOf *experience_of)
{
    loader_each_class(gather_class, (void *)&experience_of);
}

/* What the cache in use has of the class is carried over as it is. */
void training_save_doomed(Class *class, ExperienceOf *experience_of)
{
    static size_t saved_count, saved_bytes;
    ClassVersion *version = &class->first_version;
    if (saved_count < AOT_SECTION_MOST_DOOMED && saved_bytes < MOST_DOOMED_BYTES &&
        !(recall_is_on && aot_contains(AOT_PROFILES, (AotKey){{aot_name_of_version(version)}}))) {
        size_t size = put_if_best(version, experience_of);
        saved_count += size > 0;
        saved_bytes += size;
    }
}
