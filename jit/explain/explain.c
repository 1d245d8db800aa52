#include "jit/explain/explain.h"

#include "base/flags.h"
#include "base/log.h"
#include "base/options.h"
#include "base/os.h"
#include "base/text.h"
#include "jit/explain/dossier.h"
#include "jit/explain/wording.h"
#include "jit/ir/cfg.h"
#include "runtime/code/outcome.h"
#include "runtime/frame/signal_chain.h"
#include "runtime/link/message.h"

/* Of the runs of a graph's hottest block. */
#define LEAST_SHARE_MENTIONED 0.02F

static bool is_sampling, is_explaining;

static bool is_for_llvm(const Compilation *compilation)
{
    return compilation->tier == TIER_LLVM && !compilation->gains[GAIN_SPARED_LLVM];
}

void explain_start(void)
{
    is_explaining = flags.ExplainJit || log_enabled(LOG_JIT_EXPLAIN, LOG_INFO);
    is_sampling = is_explaining || log_enabled(LOG_JIT_SAMPLING, LOG_INFO);
    /* A process has one profiling timer, so it cannot be shared with whoever handles its signal. */
    if (is_sampling && signal_chain_has_handler(SIGPROF)) {
        if (flags.ExplainJit)
            options_abort_start("-XX:+ExplainJit needs SIGPROF, which other code handles already");
        options_warn("jit+explain and jit+sampling are not logged, since other code handles SIGPROF");
        is_explaining = is_sampling = false;
    }
    if (!is_explaining)
        log_close_topic(LOG_JIT_EXPLAIN);
    if (is_sampling)
        sampler_start(is_explaining ? dossier_add_sample : NULL);
    else
        log_close_topic(LOG_JIT_SAMPLING);
}

void explain_deoptimization(const Code *code, Method *method, uint32_t bci, const char *cause)
{
    if (is_explaining)
        dossier_add_deoptimization(code, method, bci, cause);
}

void explain_stop(Thread *)
{
    log_line(LOG_JIT, LOG_INFO, "Compile time: %.3fms", (double)outcome_total_nanos() / NANOS_PER_MILLI);
    int64_t nanos = 0;
    Samples samples = is_sampling ? sampler_stop(&nanos) : (Samples){0};
    if (!is_explaining)
        return;
    OWNED char *report = dossier_report(samples, nanos);
    if (flags.ExplainJit)
        fputs(report, stderr);
    for (char *rest = report; rest && *rest;)
        log_line(LOG_JIT_EXPLAIN, LOG_INFO, "%s", strsep(&rest, "\n"));
}

void findings_add(Findings *findings, const FrameState *place, float frequency, const char *text)
{
    if (frequency < findings->least_frequency)
        return;
    const char *sentence =
        message_format(findings->arena, "%s: %s.", wording_place(findings->arena, place), text);
    VECTOR_EACH (earlier, findings->obstacles) {
        if (text_equals(earlier->text, sentence)) {
            earlier->frequency += frequency;
            return;
        }
    }
    ARENA_PUSH(findings->arena, findings->obstacles, (JitObstacle){sentence, frequency});
}

static void note_allocations(Compilation *compilation)
{
    EACH_BLOCK (block, compilation->graph) {
        EACH_NODE (node, block) {
            if (node->op == IR_NEW || node->op == IR_BOX) {
                ((Allocation *)node->allocation)->origin = node->state;
                ARENA_PUSH(&compilation->arena, compilation->remarks->allocations, node->state);
            }
        }
    }
}

/* Only its poll tells where a loop is, and the loop pass removes that. */
static void note_loops(Compilation *compilation)
{
    VECTOR_EACH (loop, compilation->graph->loops) {
        const Node *poll = cfg_loop_poll(*loop);
        if (poll)
            map_put(&compilation->remarks->loops, (uintptr_t)(*loop)->header,
                    arena_copy(&compilation->arena, &(LoopRemark){.place = poll->state}, sizeof(LoopRemark)));
    }
}

static Findings *examine(Compilation *compilation)
{
    Findings *findings = ARENA_NEW(&compilation->arena, Findings);
    findings->arena = &compilation->arena;
    EACH_BLOCK (block, compilation->graph)
        findings->least_frequency = MAX(findings->least_frequency, block->frequency * LEAST_SHARE_MENTIONED);
    findings_of_calls(findings, compilation);
    findings_of_allocations(findings, compilation);
    if (is_for_llvm(compilation))
        findings_of_array_loops(findings, compilation);
    return findings;
}

static int by_frequency(const void *a, const void *b)
{
    float first = ((const JitObstacle *)a)->frequency, second = ((const JitObstacle *)b)->frequency;
    return (first < second) - (first > second);
}

static const char *and_gain(Arena *arena, const char *text, uint32_t count, const char *noun,
                            const char *done)
{
    return count ? message_format(arena, "%s; %u %s%s %s", text, count, noun, count == 1 ? "" : "s", done)
                 : text;
}

static const Findings *conclude(Findings *findings, bool is_llvms)
{
    Arena *arena = findings->arena;
    findings_judge_array_loops(findings);
    if (findings->obstacles.count)
        qsort(findings->obstacles.at, findings->obstacles.count, sizeof(JitObstacle), by_frequency);
    const char *gains =
        and_gain(arena, is_llvms ? "Compiled by LLVM" : "Optimised, but not by LLVM, which alone vectorises",
                 findings->inlined_calls, "call", "inlined");
    gains = and_gain(arena, gains, findings->removed_allocations, "allocation", "removed");
    gains = and_gain(arena, gains, findings->vectorised_loops, "loop", "vectorised");
    findings->summary = message_format(arena, "%s.", gains);
    return findings;
}

static void finish(Compilation *compilation)
{
    Findings bare = {.summary = compilation->failure
                                    ? message_format(&compilation->arena, "The compiler gave up: %s.",
                                                     compilation->failure)
                                    : ""};
    dossier_add_compilation(compilation,
                            compilation->remarks && !compilation->failure
                                ? conclude(compilation->remarks->findings, is_for_llvm(compilation))
                                : &bare);
}

void explain_compilation(Compilation *compilation, Moment moment)
{
    if (!is_explaining)
        return;
    /* Guards that share an exit could not tell which of them failed. */
    compilation->reports_exactly = true;
    if (moment == AFTER_BACK_END)
        finish(compilation);
    if (compilation->tier < TIER_OPTIMISED)
        return;
    switch (moment) {
    case BEFORE_PARSING:
        compilation->remarks = ARENA_NEW(&compilation->arena, Remarks);
        compilation->remarks->loops.arena = &compilation->arena;
        break;
    case AFTER_PARSING: note_allocations(compilation); break;
    case BEFORE_LOOP_PASS: note_loops(compilation); break;
    case BEFORE_LOWERING: compilation->remarks->findings = examine(compilation); break;
    case AFTER_BACK_END: break;
    }
}
