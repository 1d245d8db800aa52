#include "runtime/model/profile.h"
#include "base/flags.h"
#include "base/os.h"
#include "base/vector.h"
#include "runtime/model/metaspace.h"

typedef struct NotedFailure {
    _Atomic int64_t lapses_at, lifetime;
} NotedFailure;

/* By (bci, failure). */
typedef struct Failures {
    SharedMap noted;
} Failures;

const char *const profile_failure_names[FAILURE_COUNT] = {
#define X(name) #name,
    FAILURES(X)
#undef X
};

static bool profiles_types(Opcode opcode)
{
    return opcode == OP_INVOKEVIRTUAL || opcode == OP_INVOKEINTERFACE || opcode == OP_CHECKCAST ||
           opcode == OP_INSTANCEOF || opcode == OP_AASTORE;
}

uint32_t profile_words_for(const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    if (opcode_has(opcode, OPF_SWITCHES))
        return instruction->case_count + 1;
    bool is_conditional = opcode_has(opcode, OPF_BRANCHES) && !opcode_has(opcode, OPF_STOPS);
    return is_conditional ? sizeof(BranchProfile) / sizeof(uint32_t) : 0;
}

uint32_t profile_site_words(const Profile *profile, uint32_t site)
{
    const ProfileSite *at = &profile->sites[site];
    uint32_t end = site + 1 < profile->site_count ? at[1].offset : profile->word_count;
    return profiles_types(method_bytecode(profile->method)->bytes[at->bci]) ? 0 : end - at->offset;
}

Profile *profile_new(Method *method)
{
    enum { TYPE_WORDS = (sizeof(TypeProfile) + PROFILE_TYPE_WIDTH * sizeof(TypeRow)) / sizeof(uint32_t) };
    const Bytecode *code = method_bytecode(method);
    VECTOR(ProfileSite) sites = {0};
    uint32_t word_count = 0;
    for (uint32_t bci = 0; bci < code->length;) {
        Instruction instruction = bytecode_read(code, bci);
        uint32_t words = profiles_types(instruction.opcode) ? TYPE_WORDS : profile_words_for(&instruction);
        if (words)
            VECTOR_PUSH(sites, {bci, word_count});
        word_count += words;
        bci = instruction.next;
    }

    Metaspace *space = method->version->space;
    Arena *arena = metaspace_open(space);
    Profile *profile = arena_alloc(arena, sizeof *profile + word_count * sizeof(uint32_t));
    *profile = (Profile){.site_count = sites.count,
                         .word_count = word_count,
                         .sites = arena_copy(arena, sites.at, sites.count * sizeof *sites.at),
                         .method = method,
                         .next = space->profiles};
    space->profiles = profile;
    metaspace_close(space);
    VECTOR_FREE(sites);
    return profile;
}

void *profile_at(Profile *profile, uint32_t bci)
{
    uint32_t low = 0, high = profile->site_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (profile->sites[middle].bci == bci)
            return &profile->words[profile->sites[middle].offset];
        if (profile->sites[middle].bci < bci)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

typedef struct LooseTypes {
    struct LooseTypes *next;
    uint32_t words[]; /* a TypeProfile */
} LooseTypes;

TypeProfile *profile_new_types(Metaspace *space)
{
    LooseTypes *loose = arena_alloc(metaspace_open(space), sizeof *loose + sizeof(TypeProfile) +
                                                               CONTEXT_TYPE_WIDTH * sizeof(TypeRow));
    loose->next = space->loose_types;
    space->loose_types = loose;
    metaspace_close(space);
    return (TypeProfile *)loose->words;
}

/* When the count of others has doubled, the class at hand replaces the rarest row if that is far behind them.
 * That class is most likely a frequent one, and it has as long as all the past to prove so. */
enum { FIRST_EVICTION = 16, EVICTION_ODDS = 8 };

void profile_record_class(TypeProfile *types, uint32_t width, const Class *class)
{
    uint32_t address = (uint32_t)(uintptr_t)class;
    TypeRow *rarest = types->rows;
    for (TypeRow *row = types->rows; row < types->rows + width; row++) {
        if (row->class == address) {
            row->count++;
            return;
        }
        if (rarest->class && (!row->class || row->count < rarest->count))
            rarest = row;
    }
    if (rarest->class) {
        uint32_t others = ++types->others;
        if (others < FIRST_EVICTION || others & (others - 1) || rarest->count > others / EVICTION_ODDS)
            return;
    }
    *rarest = (TypeRow){address, 1};
}

static void forget_doomed_rows(TypeProfile *types, uint32_t width)
{
    for (uint32_t i = 0; i < width; i++)
        if (types->rows[i].class && !profile_read_row(types, i).class)
            types->rows[i] = (TypeRow){0};
}

ProfileCursor profile_cursor(const Metaspace *space)
{
    return (ProfileCursor){space->profiles, space->loose_types};
}

bool profile_forget_doomed(ProfileCursor *cursor)
{
    if (cursor->loose) {
        forget_doomed_rows((TypeProfile *)cursor->loose->words, CONTEXT_TYPE_WIDTH);
        cursor->loose = cursor->loose->next;
        return true;
    }
    Profile *profile = cursor->profile;
    if (!profile)
        return false;
    const uint8_t *bytes = method_bytecode(profile->method)->bytes;
    for (const ProfileSite *site = profile->sites; site < profile->sites + profile->site_count; site++)
        if (profiles_types(bytes[site->bci]))
            forget_doomed_rows((TypeProfile *)&profile->words[site->offset], PROFILE_TYPE_WIDTH);
    cursor->profile = profile->next;
    return true;
}

static uintptr_t failure_key(uint32_t bci, Failure failure)
{
    return ((uintptr_t)bci << 8 | failure) + 1;
}

static NotedFailure *find_failure(const Method *method, uint32_t bci, Failure failure)
{
    const Failures *failures = atomic_load_explicit(&method->failures, memory_order_acquire);
    return failures ? shared_map_get(&failures->noted, failure_key(bci, failure)) : NULL;
}

static void add_failure(Method *method, uint32_t bci, Failure failure, int64_t now)
{
    Metaspace *space = method->version->space;
    Failures *none = NULL;
    if (!method->failures)
        atomic_compare_exchange_strong(&method->failures, &none, METASPACE_ARRAY(space, Failures, 1));
    NotedFailure *noted = METASPACE_ARRAY(space, NotedFailure, 1);
    noted->lifetime = flags.ReprofileInterval * NANOS_PER_MILLI;
    noted->lapses_at = now + noted->lifetime;
    shared_map_add(&atomic_load(&method->failures)->noted, space, failure_key(bci, failure), noted);
}

void profile_note_failure(Method *method, uint32_t bci, Failure failure)
{
    int64_t now = os_monotonic_nanos();
    NotedFailure *noted = find_failure(method, bci, failure);
    if (!noted) {
        add_failure(method, bci, failure, now);
        return;
    }
    /* A lifetime grows only once it has been lived through, so it cannot overflow. Of threads that race, one
     * wins. */
    int64_t lapses_at = noted->lapses_at,
            lifetime = noted->lifetime * (now > lapses_at ? FAILURE_RELAPSE_FACTOR : 1);
    if (atomic_compare_exchange_strong(&noted->lapses_at, &lapses_at, now + lifetime) && now > lapses_at)
        noted->lifetime = lifetime;
}

int64_t profile_failure_lapses_at(const Method *method, uint32_t bci, Failure failure)
{
    const NotedFailure *noted = find_failure(method, bci, failure);
    return noted ? noted->lapses_at : 0;
}

void profile_each_failure(const Method *method, void visit(uint32_t bci, Failure failure, void *context),
                          void *context)
{
    const Failures *failures = atomic_load_explicit(&method->failures, memory_order_acquire);
    if (!failures)
        return;
    SHARED_MAP_EACH (entry, failures->noted)
        visit((uint32_t)((entry->key - 1) >> 8), (Failure)(entry->key - 1), context);
}
