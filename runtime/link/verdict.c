#include "runtime/link/verdict.h"
#include "base/flags.h"
#include "base/log.h"
#include "base/text.h"
#include "runtime/aot/cache.h"
#include "runtime/aot/class_key.h"
#include "runtime/model/version.h"

static struct {
    _Atomic uint32_t formats, used, outdated, absent;
} counts;

static bool is_on(void)
{
    return flags.AOTVerdicts && !flags.BytecodeVerificationLocal;
}

/* A hidden class has another name in each run, and a later version is parsed under other rules. */
static bool may_have_verdict(const ClassVersion *version)
{
    return version_is_first(version) && !version->class->is_hidden;
}

bool verdict_may_exist(void)
{
    return aot_role.is_using && is_on() && aot_has(AOT_VERDICTS);
}

bool verdict_vouches_for_format(AotKey key)
{
    bool exists = aot_contains(AOT_VERDICTS, key);
    counts.formats += exists;
    return exists;
}

static bool has_superclasses(const Class *class, const VerdictEntry *entry)
{
    VECTOR_EACH (name, entry->superclasses) {
        class = class->super;
        if (!class || !text_equals(class->name->text, *name))
            return false;
    }
    return !class->super;
}

static Verdict check_entry(AotReader reader, const VerifierHost *host)
{
    VerdictEntry entry = {0};
    Verdict verdict = VERDICT_VERIFY_ERROR;
    if (!verdict_entry_read(&entry, reader))
        aot_pass_over(AOT_VERDICTS, "an entry is malformed");
    else if (has_superclasses(host->class, &entry))
        verdict = verifier_ask_again(host, entry.questions.at, entry.questions.count);
    verdict_entry_release(&entry);
    return verdict;
}

bool verdict_recall(const ClassVersion *version, const VerifierHost *host, Verdict *verdict)
{
    if (!verdict_may_exist() || !may_have_verdict(version))
        return false;
    Class *class = version->class;
    AotReader reader = aot_find(AOT_VERDICTS, aot_class_key(&class->first_version));
    if (reader.has_failed) {
        counts.absent++;
        return false;
    }
    *verdict = check_entry(reader, host);
    if (*verdict == VERDICT_LOAD_FAILED)
        return true;
    bool holds = *verdict == VERDICT_VALID;
    ++*(holds ? &counts.used : &counts.outdated);
    if (log_enabled(LOG_AOT, LOG_DEBUG))
        log_line(LOG_AOT, LOG_DEBUG, "The verdict on %s %s", class->name->text,
                 holds ? "holds" : "depends on a class that has changed");
    return holds;
}

bool verdict_is_wanted(const ClassVersion *version)
{
    return aot_role.is_training && is_on() && may_have_verdict(version) &&
           read_u16(version->file->bytes + 4) != PREVIEW_MINOR_VERSION;
}

void verdict_note(VerdictNotes *notes, const VerifierQuestion *question)
{
    uintptr_t hash =
        hash_mix(hash_mix(hash_mix(0, (uintptr_t)question->subject), (uintptr_t)question->target),
                 (uintptr_t)question->descriptor) |
        1;
    const VerifierQuestion *earlier = map_get(&notes->asked, hash);
    if (earlier && earlier->subject == question->subject && earlier->target == question->target &&
        earlier->descriptor == question->descriptor)
        return;
    map_put(&notes->asked, hash, arena_copy(&notes->arena, question, sizeof *question));
    verdict_entry_write_question(&notes->questions, question);
}

static void put_entry(Class *class, const AotWriter *questions)
{
    AotWriter writer = {0};
    uint32_t depth = 0;
    for (const Class *super = class->super; super; super = super->super)
        depth++;
    aot_write_number(&writer, depth);
    for (const Class *super = class->super; super; super = super->super)
        aot_write_text(&writer, super->name->text);
    if (questions->count)
        aot_write_bytes(&writer, questions->at, questions->count);
    aot_put(AOT_VERDICTS, aot_class_key(&class->first_version), writer.at, writer.count);
    VECTOR_FREE(writer);
}

void verdict_end_notes(VerdictNotes *notes, Class *class, Verdict verdict)
{
    if (verdict == VERDICT_VALID)
        put_entry(class, &notes->questions);
    VECTOR_FREE(notes->questions);
    map_release(&notes->asked);
    arena_release(&notes->arena);
}

static void report(void)
{
    log_line(LOG_AOT, LOG_INFO,
             "Verdicts: %u used, %u out of date, %u classes had none; %u classes needed no format check",
             counts.used, counts.outdated, counts.absent, counts.formats);
}

const AotPart verdict_part = {.report = report};
