#include "runtime/model/method.h"
#include "classfile/attribute.h"
#include "classfile/frame_size.h"
#include "classfile/subroutine.h"
#include "runtime/model/metaspace.h"

/* NULL if the method is too large once its subroutines are inlined. Nothing has checked max_locals and
 * max_stack of an unverified class, so they are raised to cover what the code uses. */
static const Bytecode *read_bytecode(Arena *arena, const Method *method)
{
    const ClassFile *file = method->version->file;
    Bytecode code = attribute_code(arena, file, method->info);
    bool is_unchecked = method->holder->skips_verification && !file->is_trusted;
    if (is_unchecked)
        frame_size_fit_locals(&code);
    if (file->major_version < JAVA_7 && subroutines_present(&code) &&
        !subroutines_inline(arena, file, method->info, &code))
        return NULL;
    if (is_unchecked)
        frame_size_fit_stack(&code, file);
    return arena_copy(arena, &code, sizeof code);
}

const Bytecode *method_bytecode(Method *method)
{
    ASSERT(method_has_bytecode(method));
    const Bytecode *code = atomic_load_explicit(&method->bytecode, memory_order_acquire);
    if (LIKELY(code))
        return code;
    Arena *arena = metaspace_open(method->version->space);
    code = method->bytecode;
    if (!code) {
        code = read_bytecode(arena, method);
        atomic_store_explicit(&method->bytecode, code, memory_order_release);
    }
    metaspace_close(method->version->space);
    return code;
}

void *method_alloc_metadata(const Method *method, size_t size)
{
    return metaspace_alloc(method->version->space, size);
}

bool method_is_empty(const Method *method)
{
    return method_has_bytecode(method) &&
           attribute_bare_code(method->version->file, method->info).length == 1;
}

uint32_t method_original_bci(Method *method, uint32_t bci)
{
    if (!method_has_bytecode(method) || method->version->file->major_version >= JAVA_7)
        return bci;
    const Bytecode *code = method_bytecode(method);
    return code->original_bci ? code->original_bci[bci] : bci;
}

int method_line_number(Method *method, uint32_t bci)
{
    if (!method_has_bytecode(method))
        return -1;
    return attribute_line_number(method->version->file, method->info, method_original_bci(method, bci));
}
