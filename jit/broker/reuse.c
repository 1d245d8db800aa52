/* Keeps LLVM's code in the AOT cache, and decides when to try it. See docs/aot-design.md.
 *
 *   key     the method, and the bci at which its code is entered
 *   entry   | the size of the hints | the hints (ir/transcript.h) | the code (llvm/llvm.h) |
 *
 * A try is a replay of the compilation up to the back end. It fails while the VM is not yet as it was in
 * training, as when a class is still to be initialised. So it is made again, ever more rarely.
 */
#include "jit/broker/reuse.h"

#include "base/flags.h"
#include "base/log.h"
#include "base/text.h"
#include "jit/aot/recall.h"
#include "jit/broker/compile.h"
#include "jit/broker/tiering.h"
#include "jit/ir/compiler_command.h"
#include "runtime/aot/cache.h"
#include "runtime/aot/names.h"

/* A try costs about this much heat. The next comes after as much again as the method has had, plus this. */
enum { TRY_HEAT = 8 };

static _Atomic uint32_t tries, uses;

static bool is_allowed(void)
{
    return flags.AOTCode && !flags.ExplainJit &&
           (!flags.TieredCompilation || flags.TieredStopAtLevel >= TIER_LLVM);
}

/* A weak hash will do, since the digest of the graph decides. */
static AotKey key_of(const Method *method, uint32_t osr_bci)
{
    uint64_t name = aot_hash_of_method(method);
    return (AotKey){{hash_mix(name, osr_bci), name, osr_bci}};
}

/* Loops that share a bit lose only their cached code. */
static uint32_t bit_of(uint32_t osr_bci)
{
    return osr_bci == NOT_OSR ? 1 : 2U << hash_word(osr_bci) % 31;
}

static void log_event(const Compilation *compilation, const char *event, const char *reason)
{
    if (!log_enabled(LOG_AOT, LOG_DEBUG))
        return;
    OWNED char *holder = class_external_name(compilation->method->holder);
    log_line(LOG_AOT, LOG_DEBUG, "%s code of %s::%s%s%s%s", event, holder, compilation->method->name->text,
             compilation->osr_bci == NOT_OSR ? "" : " for a loop", reason ? ": " : "", reason ?: "");
}

static bool is_done_with_cache(const Method *method, uint32_t osr_bci)
{
    return method->tiering->entries_done & bit_of(osr_bci);
}

static void finish_with_cache(const Compilation *compilation)
{
    compilation->method->tiering->entries_done |= bit_of(compilation->osr_bci);
}

/* Cached code follows the training's profile, which reprofiling does not see, and any code with a transcript
 * may lack constants. So at its first look it counts as too cautious, and is replaced by ordinary code. */
static void make_provisional(const Compilation *compilation)
{
    finish_with_cache(compilation);
    compilation->method->tiering->provisional_ids[compilation->osr_bci != NOT_OSR] = compilation->id;
}

/* ---- Training ---- */

bool reuse_is_first_training(void)
{
    return aot_role.is_training && !aot_role.is_using && is_allowed();
}

bool reuse_wants_transcript(const Compilation *compilation)
{
    return aot_role.is_training && is_allowed() && compilation->tier == TIER_LLVM &&
           !compilation->is_rehearsal && !is_done_with_cache(compilation->method, compilation->osr_bci);
}

void reuse_keep(const Compilation *compilation, Outcome outcome)
{
    Transcript *transcript = compilation->transcript;
    if (outcome == OUTCOME_INSTALLED && transcript->holds_data) {
        log_event(compilation, "Did not keep", "it holds a value that the program computed");
    } else if (outcome == OUTCOME_INSTALLED && transcript->code.count) {
        AotWriter entry = {};
        aot_write_number(&entry, transcript->hints.count);
        aot_write_bytes(&entry, transcript->hints.at, transcript->hints.count);
        aot_write_bytes(&entry, transcript->code.at, transcript->code.count);
        aot_put(AOT_CODE, key_of(compilation->method, compilation->osr_bci), entry.at, entry.count);
        VECTOR_FREE(entry);
        log_event(compilation, "Kept", NULL);
    }
    if (outcome == OUTCOME_FAILED)
        finish_with_cache(compilation);
    else if (outcome == OUTCOME_INSTALLED && transcript->lacks_data)
        make_provisional(compilation);
    VECTOR_FREE(transcript->hints);
    VECTOR_FREE(transcript->code);
}

void reuse_forget(const Code *code)
{
    if (aot_role.is_training && code->tier == TIER_LLVM)
        aot_drop(AOT_CODE, key_of(code->method, code->osr_bci));
}

/* ---- Using ---- */

/* A replay has no reasons to give for what it inlines, and no assembly to print. */
static bool is_to_be_shown(const Method *method)
{
    return flags.PrintInlining || compiler_command_applies(COMMAND_PRINT_INLINING, method) ||
           compiler_command_applies(COMMAND_PRINT, method);
}

bool reuse_is_possible(const Method *method, uint32_t osr_bci)
{
    return aot_role.is_using && is_allowed() && !is_done_with_cache(method, osr_bci) && aot_has(AOT_CODE) &&
           aot_contains(AOT_CODE, key_of(method, osr_bci)) && !is_to_be_shown(method);
}

bool reuse_is_due(const Method *method, uint32_t osr_bci)
{
    return method->tiering->heat >= method->tiering->reuse_heat && reuse_is_possible(method, osr_bci);
}

bool reuse_try(Thread *thread, Method *method, uint32_t osr_bci, uint32_t osr_lock_count)
{
    Tiering *tiering = method->tiering;
    tiering->reuse_heat = 2 * tiering->heat + TRY_HEAT;
    size_t size = 0;
    OWNED uint8_t *entry = aot_fetch(AOT_CODE, key_of(method, osr_bci), &size);
    Transcript transcript = {.is_replay = true, .cached_code = aot_reader_of(entry, size)};
    uint32_t hints_size = aot_read_count(&transcript.cached_code, 1);
    transcript.hints_left = aot_reader_of(aot_read_bytes(&transcript.cached_code, hints_size), hints_size);
    Compilation compilation = {.thread = thread,
                               .method = method,
                               .tier = TIER_LLVM,
                               .osr_bci = osr_bci,
                               .osr_lock_count = osr_lock_count,
                               .transcript = &transcript};
    tries++;
    if (compile_method(&compilation) != OUTCOME_INSTALLED) {
        log_event(&compilation, "Could not use", compilation.failure ?: "an assumption broke meanwhile");
        return false;
    }
    uses++;
    log_event(&compilation, "Used", NULL);
    tiering->career.tier = TIER_LLVM;
    if (!tiering->context_profile && recall_career(method).tier == TIER_LLVM)
        foresight_adopt_context(method);
    make_provisional(&compilation);
    tiering_start_watching(thread);
    return true;
}

static void report(void)
{
    if (aot_has(AOT_CODE))
        log_line(LOG_AOT, LOG_INFO, "Used %u of %u pieces of machine code, in %u tries", uses,
                 aot_entry_count(AOT_CODE), tries);
}

const AotPart reuse_part = {.report = report};
