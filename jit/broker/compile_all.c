/* -XX:CompileAllIn: takes methods through every tier although they never ran, in order to find faults in the
 * compiler. */
#include "base/flags.h"
#include "base/text.h"
#include "jit/broker/tiering.h"
#include "runtime/link/resolve.h"
#include "runtime/model/loader.h"
#include "runtime/object/exception.h"

typedef VECTOR(Handle) Mirrors;

static void collect(Class *class, void *mirrors)
{
    const Symbol *module = class->package->module->name;
    if (class->file && class->state != CLASS_LOADED &&
        text_lists(flags.CompileAllIn, ',', module ? module->text : "unnamed"))
        VECTOR_PUSH(*(Mirrors *)mirrors,
                    handle_new_global(barrier_keep_alive(&thread_current()->mutator, class->mirror)));
}

/* The compiler gives up a path at its first unresolved instruction. What fails to resolve stays so. */
static void resolve_all(Thread *thread, Method *method)
{
    const Bytecode *code = method_bytecode(method);
    for (uint32_t bci = 0; bci < code->length; bci += bytecode_length_at(code, bci)) {
        Instruction instruction = bytecode_read(code, bci);
        Opcode opcode = instruction.opcode;
        if (opcode_info[opcode].flags & OPF_INVOKES)
            resolve_call(thread, method, &instruction);
        else if (opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD)
            resolve_field(thread, method, instruction.index, opcode);
        else if (opcode == OP_LDC)
            resolve_constant(thread, method->version, instruction.index, &(BasicType){0}, &(Slot){0});
        else if (opcode_info[opcode].flags & OPF_POOL)
            resolve_class(thread, method->version, instruction.index);
        exception_take(thread);
    }
    for (uint32_t i = 0; i < code->handler_count; i++) {
        if (code->handlers[i].catch_type)
            resolve_class(thread, method->version, code->handlers[i].catch_type);
        exception_take(thread);
    }
}

/* The code is dropped at once, so that the cache never fills. */
static bool compile_in_every_tier(Thread *thread, Method *method)
{
    resolve_all(thread, method);
    const Tiering *tiering = tiering_warm_at_once(method);
    for (Tier tier = TIER_QUICK; tier <= (Tier)flags.TieredStopAtLevel; tier++) {
        tiering_request(thread, (Request){.method = method, .tier = tier, .osr_bci = NOT_OSR});
        if (method->code)
            code_retire(method->code);
        if (tiering->has_failed[tier]) {
            printf("Tier %d failed: %s.%s%s\n", tier, method->holder->name->text, method->name->text,
                   method->descriptor->text);
            return false;
        }
    }
    return true;
}

void tiering_compile_all(Thread *thread)
{
    Mirrors mirrors = {0};
    size_t count = 0, failures = 0;
    flags.BackgroundCompilation = false;
    loader_each_class(collect, &mirrors);
    VECTOR_EACH (mirror, mirrors) {
        const Class *class = class_of_mirror(handle_get(*mirror));
        for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
            if (method_has_bytecode(method)) {
                count++;
                failures += !compile_in_every_tier(thread, method);
            }
        }
        handle_free_global(*mirror);
    }
    printf("Compiled %zu methods of %u classes, %zu failed\n", count, mirrors.count, failures);
    fflush(stdout);
    VECTOR_FREE(mirrors);
}
