/* Drives LLVM over one method: a context and a module of its own, passes, and code generation. */
#include "jit/llvm/llvm.h"

#include "base/console.h"
#include "base/flags.h"
#include "base/text.h"
#include "jit/ir/compiler_command.h"
#include "jit/ir/transcript.h"
#include "jit/llvm/digest.h"
#include "jit/llvm/link.h"
#include "jit/llvm/object_file.h"
#include "jit/lower/landmarks.h"
#include "runtime/aot/cache.h"
#include "runtime/thread/stack.h"
#include "runtime/thread/tracepoint.h"

#include <malloc.h>
#include <pthread.h>

#define COMBINE "instcombine<no-verify-fixpoint>"
#define SIMPLIFY COMBINE ",simplifycfg"
#define TIDY "early-cse<memssa>," SIMPLIFY ",jump-threading,correlated-propagation," SIMPLIFY

/* Kiln's own passes have done what needs knowledge of Java, so few of LLVM's still pay for their time. On
 * H2's methods the loop passes take two thirds as long as generating the code, and TIDY a quarter. Neither
 * shortens the paths that run. A pass that is named in this file must be listed in library/link. */
static const char plain_passes[] = "function(" TIDY ")";
static const char passes_for_large_methods[] = "function(early-cse,jump-threading,simplifycfg)";
// clang-format off
static const char passes_before_vectoriser[] =
    "function(" TIDY ",loop-mssa(loop-rotate,licm),simplifycfg," COMBINE
    ",loop(indvars,loop-deletion,loop-unroll-full),gvn,loop-mssa(licm)," COMBINE ",loop(loop-rotate))";
static const char passes_after_vectoriser[] =
    "function(" COMBINE ",simplifycfg,loop-unroll<O2>," COMBINE ",loop-mssa(licm),simplifycfg)";
// clang-format on

/* A method of more lowered nodes than this gets the passes above only if tight loops do this share of its
 * work. */
enum { SMALL_METHOD_NODES = 1000 };
#define LEAST_TIGHT_LOOP_SHARE 0.04F

/* A jammed sum of products, or a rotation in the plane, has at least this many. */
enum { LEAST_PACKED_OPERATIONS = 6 };

static LLVMTargetRef target;
static const char *start_failure;
static _Atomic bool wants_remarks; /* all compilations do, or none */
static _Thread_local LLVMTargetMachineRef machine;

static const char *find_target(void)
{
    const char *failure = llvm_api_load();
    if (failure)
        return failure;
    const char *options[] = {
        "kiln",
        "-use-registers-for-deopt-values",
        "-restrict-statepoint-remat", /* or one site may demand more registers than there are */
        "-enable-implicit-null-checks",
        /* In the code generator alone. The pass above would ask it about merged stores, which have no
         * address, and it would crash. */
        "-disable-basic-aa",
        "-unroll-runtime-multi-exit",           /* where loop_advice.c allows unrolling at all */
        "-simplifycfg-branch-fold-threshold=0", /* two checks that always pass are cheapest as two branches */
        /* These passes of the code generator take a tenth of its time, and leave its code no better. */
        "-enable-post-misched=false",
        "-disable-post-ra",
        "-disable-constant-hoisting",
        "-disable-mergeicmps",
        "-disable-partial-libcall-inlining",
        "-enable-complex-deinterleaving=false",
        TARGET_OPTIONS,
        "-pass-remarks=loop-vectorize", /* last, to be left out: it has every pass word its remarks */
        "-pass-remarks-analysis=loop-vectorize",
    };
    llvm_api.ParseCommandLineOptions(COUNT_OF(options) - (wants_remarks ? 0 : 2), options, NULL);
#define X(name) llvm_api.name();
    TARGET_INITIALIZERS(X)
#undef X
    char *error;
    return llvm_api.GetTargetFromTriple(TARGET_TRIPLE, &target, &error) ? error : NULL;
}

static void start_llvm(void)
{
    start_failure = find_target();
    llvm_api_drop_pages(); /* those of the relocations and the static constructors */
    if (start_failure)
        fprintf(stderr, "Kiln: hot methods will run more slowly, because LLVM cannot be used: %s\n",
                start_failure);
}

static void start_machine(void)
{
    char *processor = llvm_api.GetHostCPUName(), *features = llvm_api.GetHostCPUFeatures();
    OWNED char *allowed = text_format("%s%s", features, target_forbidden_features());
    machine = llvm_api.CreateTargetMachine(target, TARGET_TRIPLE, processor, allowed, LLVMCodeGenLevelDefault,
                                           LLVMRelocPIC, LLVMCodeModelSmall);
    llvm_api.DisposeMessage(processor);
    llvm_api.DisposeMessage(features);
}

/* Only a loop with no Java call gains from LLVM's loop passes, since a statepoint is opaque to them. */
static bool has_tight_loop(const Graph *graph)
{
    VECTOR_EACH (loop, graph->loops) {
        bool is_tight = !(*loop)->has_children;
        VECTOR_EACH (block, (*loop)->blocks)
            EACH_NODE (node, *block)
                is_tight &= node->op != IR_CALL && node->op != IR_CALL_NATIVE;
        if (is_tight)
            return true;
    }
    return false;
}

static bool is_large_and_flat(const Graph *graph)
{
    uint32_t nodes = 0;
    EACH_BLOCK (block, graph)
        EACH_NODE (node, block)
            nodes++;
    return nodes > SMALL_METHOD_NODES && graph->compilation->tight_loop_share < LEAST_TIGHT_LOOP_SHARE;
}

static void run_pipeline(const Translator *t, const char *passes)
{
    LLVMPassBuilderOptionsRef options = llvm_api.CreatePassBuilderOptions();
    LLVMErrorRef error = llvm_api.RunPasses(t->module, passes, machine, options);
    if (error)
        FATAL("LLVM refused its passes: %s", llvm_api.GetErrorMessage(error));
    llvm_api.DisposePassBuilderOptions(options);
}

static void run_loop_passes(const Translator *t)
{
    run_pipeline(t, passes_before_vectoriser);
    if (flags.UseSuperWord) {
        translate_thaw_loads(t);
        run_pipeline(t, "function(loop-vectorize)");
        translate_freeze_loads(t);
    }
    run_pipeline(t, passes_after_vectoriser);
}

/* Whether some inner loop has enough arithmetic on floats that packing it into vectors is likely to pay. */
static bool has_float_loop(const Graph *graph)
{
    VECTOR_EACH (loop, graph->loops) {
        int operations = 0;
        for (uint32_t i = 0; !(*loop)->has_children && i < (*loop)->blocks.count; i++)
            EACH_NODE (node, (*loop)->blocks.at[i])
                operations += type_is_float(node->type) && node->op >= IR_ADD && node->op <= IR_DIVIDE;
        if (operations >= LEAST_PACKED_OPERATIONS && (*loop)->header->advice != ADVISE_UNCHECKED_VECTORS)
            return true;
    }
    return false;
}

/* Packs like operations within one trip into vectors. Returns false if that has left the module unusable, by
 * loading some value twice: see races.c. */
static bool pack_operations(const Translator *t)
{
    uint64_t bytes = translate_count_racing_bytes(t);
    run_pipeline(t, "function(slp-vectorizer," COMBINE ")");
    translate_freeze_loads(t);
    return translate_count_racing_bytes(t) <= bytes;
}

static void run_passes(const Translator *t)
{
    translate_freeze_loads(t);
    if (is_large_and_flat(t->graph) && !t->graph->compilation->has_vectors)
        run_pipeline(t, passes_for_large_methods);
    else if (has_tight_loop(t->graph))
        run_loop_passes(t);
    else
        run_pipeline(t, plain_passes);
    if (t->scope && !t->keeps_lines)
        llvm_api.StripModuleDebugInfo(t->module);
}

static LLVMMemoryBufferRef generate(LLVMModuleRef module, LLVMCodeGenFileType type)
{
    char *error;
    LLVMMemoryBufferRef output;
    if (llvm_api.TargetMachineEmitToMemoryBuffer(machine, module, type, &error, &output))
        FATAL("LLVM made no code: %s", error);
    return output;
}

static void print_module(const Translator *t)
{
    char *text = llvm_api.PrintModuleToString(t->module);
    fputs(text, console_stream());
    llvm_api.DisposeMessage(text);
    LLVMModuleRef copy = llvm_api.CloneModule(t->module); /* generating code changes a module */
    LLVMMemoryBufferRef assembly = generate(copy, LLVMAssemblyFile);
    fwrite(llvm_api.GetBufferStart(assembly), 1, llvm_api.GetBufferSize(assembly), console_stream());
    fflush(console_stream());
    llvm_api.DisposeMemoryBuffer(assembly);
    llvm_api.DisposeModule(copy);
}

/* Left to itself, LLVM ends the process at an error. */
static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context)
{
    Compilation *compilation = context;
    char *text = llvm_api.GetDiagInfoDescription(diagnostic);
    if (llvm_api.GetDiagInfoSeverity(diagnostic) == LLVMDSError)
        compilation->failure = arena_copy(&compilation->arena, text, strlen(text) + 1);
    else if (compilation->remarks)
        translate_hear_remark(compilation, text);
    llvm_api.DisposeMessage(text);
}

typedef struct LlvmJob {
    Compilation *compilation;
    LinkSymbols symbols;
    bool packs; /* see pack_operations */
    CodeImage image;
    Product product;
} LlvmJob;

/* Lines take LLVM time, so they are kept only for an agent that hears of compiled code, as profilers do. */
static bool wants_landmarks(const Graph *graph)
{
    bool has_such_loop = false;
    VECTOR_EACH (loop, graph->loops)
        has_such_loop |= landmarks_are_needed(*loop);
    return has_such_loop && tracepoint_is_on(TRACE_CODE_INSTALLED);
}

static void dispose(const Translator *t)
{
    llvm_api.DisposeBuilder(t->builder);
    llvm_api.ContextDispose(t->context); /* and its module */
}

static void load_object(LlvmJob *job, const Translator *t, const uint8_t *file)
{
    Tables tables = {0};
    if (!object_file_read(t->graph->arena, file, &job->image, &tables)) {
        job->compilation->failure = "LLVM's code needs a symbol or a relocation that Kiln does not supply";
        return;
    }
    object_file_read_tables(t, tables, &job->image);
    job->product = link_image(t->graph, &job->image, &job->symbols);
    if (job->product.code && tables.lines)
        object_file_read_lines(t, tables.lines, job->image.start, &job->product.contents);
}

static void compile(void *argument)
{
    LlvmJob *job = argument;
    Compilation *compilation = job->compilation;
    if (!machine)
        start_machine();
    Translator t = {.graph = compilation->graph,
                    .symbols = &job->symbols,
                    .context = llvm_api.ContextCreate(),
                    .keeps_lines = wants_landmarks(compilation->graph)};
    llvm_api.ContextSetDiscardValueNames(t.context, true);
    llvm_api.ContextSetDiagnosticHandler(t.context, note_diagnostic, compilation);
    t.module = llvm_api.ModuleCreateWithNameInContext("method", t.context);
    t.builder = llvm_api.CreateBuilderInContext(t.context);
    LLVMTargetDataRef layout = llvm_api.CreateTargetDataLayout(machine);
    llvm_api.SetModuleDataLayout(t.module, layout);
    llvm_api.DisposeTargetData(layout);
    llvm_api.SetTarget(t.module, TARGET_TRIPLE);
    translate_function(&t);
    if (flags.VerifyIR)
        llvm_api.VerifyModule(t.module, LLVMAbortProcessAction, NULL);
    run_passes(&t);
    if (job->packs && !pack_operations(&t)) {
        dispose(&t);
        job->packs = false;
        compile(job);
        return;
    }
    translate_thaw_widened_loads(&t);
    translate_keep_references_narrow(&t);
    if (flags.VerifyIR)
        llvm_api.VerifyModule(t.module, LLVMAbortProcessAction, NULL);
    if (compiler_command_applies(COMMAND_PRINT, compilation->method))
        print_module(&t);

    LLVMMemoryBufferRef object = generate(t.module, LLVMObjectFile);
    if (!compilation->failure)
        load_object(job, &t, (const uint8_t *)llvm_api.GetBufferStart(object));
    llvm_api.DisposeMemoryBuffer(object);
    dispose(&t);
}

/* LLVM recurses along chains of values: one of 12,000 multiplications and additions took 40 MB. A thread that
 * kept so much would be charged for it under `ulimit -d` and mlockall. */
static size_t stack_size_for(const Graph *graph)
{
    return 2 * MB + (size_t)graph->node_count * 6 * KB;
}

Product llvm_compile(Compilation *compilation)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    wants_remarks = compilation->remarks != NULL;
    pthread_once(&once, start_llvm);
    Graph *graph = compilation->graph;
    LlvmJob job = {.compilation = compilation,
                   .symbols = symbols_new(compilation),
                   .packs = flags.UseSuperWord && has_float_loop(graph) && !is_large_and_flat(graph)};
    Transcript *transcript = compilation->transcript;
    AotKey digest = transcript ? digest_of_graph(graph, &job.symbols) : (AotKey){};
    if (start_failure)
        compilation->failure = start_failure;
    else if (!stack_call_on_new(stack_size_for(graph), compile, &job))
        compilation->failure = "no memory for LLVM's stack";
    if (transcript && job.product.code) {
        aot_write_key(&transcript->code, digest);
        image_write(&transcript->code, &job.image);
    }
    return job.product;
}

Product llvm_reuse(Compilation *compilation)
{
    Graph *graph = compilation->graph;
    AotReader *cached = &compilation->transcript->cached_code;
    LinkSymbols symbols = symbols_new(compilation);
    if (wants_landmarks(graph)) {
        compilation->failure = "a profiler wants to know its loops";
    } else if (!aot_key_equals(aot_read_key(cached), digest_of_graph(graph, &symbols))) {
        compilation->failure = "its graph differs from that in training";
    } else {
        CodeImage image = image_read(cached, graph->arena);
        if (aot_reader_is_done(cached))
            return link_image(graph, &image, &symbols);
        aot_pass_over(AOT_CODE, "%s", compilation->failure = "an entry is malformed");
    }
    return (Product){0};
}

void llvm_rest(void)
{
    llvm_api_drop_pages();
    malloc_trim(0);
}
