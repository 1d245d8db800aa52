#include "jit/broker/compile.h"

#include "base/console.h"
#include "base/flags.h"
#include "base/log.h"
#include "base/os.h"
#include "base/text.h"
#include "jit/explain/explain.h"
#include "jit/front/front.h"
#include "jit/ir/compiler_command.h"
#include "jit/ir/print.h"
#include "jit/ir/transcript.h"
#include "jit/ir/verify.h"
#include "jit/llvm/llvm.h"
#include "jit/lower/lower.h"
#include "jit/opt/passes.h"
#include "jit/quick/quick.h"
#include "runtime/thread/tracepoint.h"

/* Each round can expose work for the next, and costs a value numbering. Chosen, not measured. */
enum { MOST_ESCAPE_ROUNDS = 6, MOST_DUPLICATION_ROUNDS = 4, MOST_RESHAPING_ROUNDS = 3 };

// clang-format off
#define PHASES(X) \
    X(PARSE, "parse") X(NUMBER, "number values") X(ESCAPE, "escape analysis") X(DUPLICATE, "duplicate") \
    X(BRANCHES, "branches") X(LOOPS, "loops") X(LOWER, "lower") X(BACK_END, "back end") X(INSTALL, "install")
// clang-format on

typedef enum CompilePhase {
#define X(name, title) PHASE_##name,
    PHASES(X)
#undef X
        PHASE_COUNT
} CompilePhase;

static const char *const phase_titles[PHASE_COUNT] = {
#define X(name, title) title,
    PHASES(X)
#undef X
};

static struct Totals {
    _Atomic uint64_t methods, bytecode_bytes, code_bytes;
    _Atomic int64_t nanos[PHASE_COUNT];
} totals[TIER_LLVM + 1];

static _Thread_local int64_t phase_start;

static int64_t now(void)
{
    return flags.CITime ? os_thread_cpu_nanos() : 0;
}

static void end_phase(const Compilation *compilation, CompilePhase phase)
{
    atomic_store_explicit(&compilation->thread->compilation_bytes, compilation->arena.reserved,
                          memory_order_relaxed);
    if (!flags.CITime)
        return;
    int64_t end = now();
    totals[compilation->tier].nanos[phase] += end - phase_start;
    phase_start = end;
}

static void end_pass(Compilation *compilation, CompilePhase phase)
{
    Violation violation =
        flags.VerifyIR ? graph_verify(compilation->graph, phase == PHASE_LOWER) : (Violation){0};
    if (violation.rule || compiler_command_applies(COMMAND_PRINT, compilation->method)) {
        fprintf(console_stream(), "%s::%s after '%s':\n", compilation->method->holder->name->text,
                compilation->method->name->text, phase_titles[phase]);
        graph_print(compilation->graph, console_stream());
        fflush(console_stream());
    }
    if (violation.rule)
        FATAL("after '%s', at v%u: %s", phase_titles[phase], violation.node ? violation.node->id : 0,
              violation.rule);
    end_phase(compilation, phase);
}

static void explain(Compilation *compilation, Moment moment)
{
    COMPILATION_SEES_HEAP(compilation);
    explain_compilation(compilation, moment);
}

static void renumber(Compilation *compilation)
{
    pass_number_values(compilation->graph);
    end_pass(compilation, PHASE_NUMBER);
}

static void merge_loads(Compilation *compilation)
{
    pass_merge_loads(compilation->graph);
    end_pass(compilation, PHASE_NUMBER);
}

/* Runs a pass until it finds nothing more. Returns whether it found anything. */
static bool repeat(Compilation *compilation, bool pass(Graph *), CompilePhase phase, int most_rounds)
{
    int round = 0;
    for (; round < most_rounds && pass(compilation->graph); round++) {
        end_pass(compilation, phase);
        renumber(compilation);
    }
    end_phase(compilation, phase);
    return round > 0;
}

static void remove_allocations(Compilation *compilation)
{
    if (flags.DoEscapeAnalysis && flags.EliminateAllocations)
        repeat(compilation, pass_analyse_escapes, PHASE_ESCAPE, MOST_ESCAPE_ROUNDS);
}

static bool has_nest(const Graph *graph)
{
    VECTOR_EACH (loop, graph->loops)
        if ((*loop)->has_children)
            return true;
    return false;
}

static void optimise(Compilation *compilation)
{
    Graph *graph = compilation->graph;
    if (compilation->tier < TIER_OPTIMISED)
        return;
    remove_allocations(compilation);
    merge_loads(compilation);
    bool has_copied = repeat(compilation, pass_duplicate_merges, PHASE_DUPLICATE, MOST_DUPLICATION_ROUNDS);
    if (flags.DoEscapeAnalysis && flags.EliminateAllocations)
        has_copied |=
            repeat(compilation, pass_peel_for_escape_analysis, PHASE_DUPLICATE, MOST_PEELING_ROUNDS);
    if (has_copied)
        remove_allocations(compilation);
    if (compilation->has_vectors && compilation_expands_vectors(compilation))
        pass_remove_vector_boxes(graph);
    pass_finish_escape_analysis(graph);
    end_pass(compilation, PHASE_ESCAPE);
    if (graph->loops.count) {
        repeat(compilation, pass_reshape_loops, PHASE_DUPLICATE, MOST_RESHAPING_ROUNDS);
        repeat(compilation, pass_separate_branches, PHASE_DUPLICATE, 1);
        if (has_nest(graph)) /* hoisting may have shown that a loop keeps to one element, as of c[i][j] */
            merge_loads(compilation);
    }
    pass_hoist_from_branches(graph);
    pass_convert_branches(graph);
    end_pass(compilation, PHASE_BRANCHES);
    if (graph->loops.count) {
        explain(compilation, BEFORE_LOOP_PASS);
        pass_optimise_loops(graph);
        end_pass(compilation, PHASE_LOOPS);
    }
    pass_join_checks(graph);
    merge_loads(compilation);
    if (flags.RangeCheckElimination) {
        pass_join_range_checks(graph);
        end_pass(compilation, PHASE_BRANCHES);
    }
}

/* In the stock JVM's columns. */
static void report(Method *method, uint32_t id, int tier, uint32_t osr_bci, const char *remark,
                   const char *details)
{
    if (!flags.PrintCompilation && !log_enabled(LOG_JIT_COMPILATION, LOG_DEBUG) && !details)
        return;
    const Bytecode *code = method_bytecode(method);
    OWNED char *holder = class_external_name(method->holder);
    OWNED char *level = flags.TieredCompilation ? text_format(" %d ", tier) : text_copy("");
    OWNED char *place =
        osr_bci == NOT_OSR ? text_copy("") : text_format(" @ %u", method_original_bci(method, osr_bci));
    OWNED char *line =
        text_format("%4u %c%c%c%c  %s     %s::%s%s (%u bytes)%s%s", id, osr_bci == NOT_OSR ? ' ' : '%',
                    method->access & ACC_SYNCHRONIZED ? 's' : ' ', code->handler_count ? '!' : ' ',
                    flags.BackgroundCompilation ? ' ' : 'b', level, holder, method->name->text, place,
                    code->length, *remark ? "   " : "", remark);
    log_line(LOG_JIT_COMPILATION, LOG_DEBUG, "%s", line);
    if (flags.PrintCompilation || details) {
        fprintf(console_stream(), "%7lld %s\n%s", (long long)(os_uptime_nanos() / NANOS_PER_MILLI), line,
                details ? details : "");
        fflush(console_stream());
    }
}

void compile_report_retired(const Code *code)
{
    report(code->method, code->id, code->tier, code->osr_bci, "made not entrant", NULL);
}

/* Parses the method and numbers its values. Returns false if it should be parsed again, to inline otherwise.
 */
static bool parse_once(Compilation *compilation, CallTree *call_tree)
{
    OWNED char *inlining = NULL;
    size_t length;
    bool reports =
        flags.PrintInlining || compiler_command_applies(COMMAND_PRINT_INLINING, compilation->method);
    compilation->report = reports ? open_memstream(&inlining, &length) : NULL;
    explain(compilation, BEFORE_PARSING);
    {
        COMPILATION_SEES_HEAP(compilation);
        front_build(compilation, call_tree);
    }
    if (compilation->report)
        fclose(compilation->report);
    if (compilation->failure) {
        end_phase(compilation, PHASE_PARSE);
    } else {
        end_pass(compilation, PHASE_PARSE);
        explain(compilation, AFTER_PARSING);
        renumber(compilation);
        if (!transcript_is_replay(compilation) && call_tree_revise(call_tree))
            return false;
        compilation->is_deferred = compilation->may_defer && call_tree_wants_deeper_profile(call_tree);
    }
    if (!compilation->is_deferred && !compilation->is_rehearsal && !transcript_is_replay(compilation))
        report(compilation->method, compilation->id, compilation->tier, compilation->osr_bci, "", inlining);
    return true;
}

/* A parse that is thrown away leaves nothing behind: no assumption, and no constant in the code. */
static void parse(Compilation *compilation)
{
    const Compilation unparsed = *compilation;
    ASSERT(!unparsed.arena.chunks);
    CallTree call_tree = {0};
    while (!parse_once(compilation, &call_tree)) {
        arena_release(&compilation->arena);
        *compilation = unparsed;
    }
    if (compilation->lessons && compilation->osr_bci == NOT_OSR)
        call_tree_teach(&call_tree);
    arena_release(&call_tree.arena);
}

/* A method that is too large for LLVM gets its tier 4 code from the quick back end. That still gains over
 * tier 3, by having no meters. Returns NULL if the graph has vectors, which that back end cannot take. */
static Backend *choose_back_end(Compilation *compilation)
{
    if (compilation->tier != TIER_LLVM)
        return quick_compile;
    if (transcript_is_replay(compilation))
        return llvm_reuse;
    if (llvm_is_within_budget(compilation->graph))
        return llvm_compile;
    tally_add(compilation->graph, GAIN_SPARED_LLVM);
    return compilation->has_vectors && compilation_expands_vectors(compilation) ? NULL : quick_compile;
}

/* The product has no code if the parser or the back end gave up. */
static Product generate(Compilation *compilation)
{
    const Compilation unparsed = *compilation;
    parse(compilation);
    if (compilation->failure || compilation->is_deferred)
        return (Product){0};
    optimise(compilation);
    explain(compilation, BEFORE_LOWERING);
    lower_graph(compilation->graph);
    end_pass(compilation, PHASE_LOWER);
    Backend *back_end = choose_back_end(compilation);
    if (!back_end) {
        arena_release(&compilation->arena);
        *compilation = unparsed;
        compilation->keeps_vector_calls = true;
        return generate(compilation);
    }
    tally_log(compilation);
    Product product = back_end(compilation);
    end_phase(compilation, PHASE_BACK_END);
    return product;
}

static Outcome install(Compilation *compilation, Product product, int64_t began)
{
    if (compilation->is_deferred || (transcript_is_replay(compilation) && !product.code))
        return OUTCOME_DEFERRED;
    explain(compilation, AFTER_BACK_END);
    if (compilation->is_rehearsal) {
        if (product.code)
            code_discard(product.code);
        return OUTCOME_DEFERRED;
    }
    if (!product.code) {
        OWNED char *remark = text_format("COMPILE SKIPPED: %s", compilation->failure);
        report(compilation->method, compilation->id, compilation->tier, compilation->osr_bci, remark, NULL);
        return compilation->lacks_room ? OUTCOME_NO_ROOM : OUTCOME_FAILED;
    }
    if (transcript_is_replay(compilation))
        report(compilation->method, compilation->id, compilation->tier, compilation->osr_bci,
               "from the AOT cache", NULL);
    struct Totals *own = &totals[compilation->tier];
    own->methods++;
    own->bytecode_bytes += method_bytecode(compilation->method)->length + compilation->inlined_bytes;
    own->code_bytes += product.code->size;

    product.contents.objects = compilation->objects.at;
    product.contents.object_count = compilation->objects.count;
    product.contents.bodies = compilation->bodies.at;
    product.contents.body_count = compilation->bodies.count;
    product.contents.assumptions = compilation->assumptions.at;
    product.contents.assumption_count = compilation->assumptions.count;
    code_describe(product.code, &product.contents);
    COMPILATION_SEES_HEAP(compilation);
    bool is_installed = code_install(compilation->thread, product.code, &product.contents);
    if (is_installed)
        TRACE(compilation->thread, TRACE_CODE_INSTALLED, .code = product.code, .began = began);
    end_phase(compilation, PHASE_INSTALL);
    return is_installed ? OUTCOME_INSTALLED : OUTCOME_OUTDATED;
}

static void trace_compilation(Compilation *compilation, Outcome outcome, int64_t began)
{
    if (!tracepoint_is_on(TRACE_COMPILED) || outcome == OUTCOME_DEFERRED)
        return;
    CompilationFacts facts = {.id = compilation->id,
                              .tier = compilation->tier,
                              .is_osr = compilation->osr_bci != NOT_OSR,
                              .outcome = outcome,
                              .failure = compilation->failure,
                              .inlined_bytes = compilation->inlined_bytes,
                              .code_bytes = compilation->code_size,
                              .arena_bytes = compilation->arena.reserved};
    COMPILATION_SEES_HEAP(compilation);
    TRACE(compilation->thread, TRACE_COMPILED, .method = compilation->method, .compilation = &facts,
          .began = began);
}

Outcome compile_method(Compilation *compilation)
{
    static _Atomic uint32_t last_id;
    HANDLE_SCOPE(compilation->thread);
    COMPILATION_LEAVES_HEAP(compilation);
    int64_t start = os_monotonic_nanos();
    phase_start = now();
    compilation->id = ++last_id;
    Thread *thread = compilation->thread;
    thread->compiling = compilation->method;

    Outcome outcome = install(compilation, generate(compilation), start);

    CompilationCost cost = {method_bytecode(compilation->method)->length + compilation->inlined_bytes,
                            compilation->code_size, os_monotonic_nanos() - start};
    outcome_note(outcome, compilation->method, compilation->osr_bci != NOT_OSR, cost);
    trace_compilation(compilation, outcome, start);
    thread->compiling = NULL;
    thread->compilation_bytes = 0;
    arena_release(&compilation->arena);
    return outcome;
}

void compile_report_times(void)
{
    for (int tier = TIER_QUICK; tier <= TIER_LLVM; tier++) {
        const struct Totals *own = &totals[tier];
        if (own->methods == 0)
            continue;
        fprintf(console_stream(),
                "Tier %d: %lu methods, %lu bytes of bytecode with inlining, %lu bytes of code\n", tier,
                own->methods, own->bytecode_bytes, own->code_bytes);
        for (int phase = 0; phase < PHASE_COUNT; phase++)
            if (own->nanos[phase])
                fprintf(console_stream(), "  %-16s %9.1f ms\n", phase_titles[phase],
                        (double)own->nanos[phase] / NANOS_PER_MILLI);
    }
    fflush(console_stream());
}
