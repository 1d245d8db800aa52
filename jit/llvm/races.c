/* Loads that may race.
 *
 * Java lets any two threads race, and the load then gives one of the values that were stored. That is LLVM's
 * `unordered`, which references get; but the vectoriser refuses a loop that has one, so primitives are loaded
 * plainly. A plain load that races gives `undef`, which may differ at each use: the index that was checked
 * need not be the one that is used. So each is frozen, which fixes one value and needs no instruction.
 *
 * Only the vectoriser runs without the freezes, since it prices each as a multiplication. It still loads each
 * element once for all its uses, and what it makes is frozen again.
 */
#include "jit/llvm/translator.h"

#include <string.h>

#define EACH_INSTRUCTION(instruction, function)                              \
    for (LLVMBasicBlockRef block = llvm.GetFirstBasicBlock(function); block; \
         block = llvm.GetNextBasicBlock(block))                              \
        for (Value instruction = llvm.GetFirstInstruction(block), next;      \
             instruction && (next = llvm.GetNextInstruction(instruction), true); instruction = next)

static bool calls_intrinsic(Value call, const char *name)
{
    Value callee = llvm.GetCalledValue(call);
    return llvm.IsAFunction(callee) &&
           llvm.GetIntrinsicID(callee) == llvm.LookupIntrinsicID(name, strlen(name));
}

static bool may_be_undefined(const Translator *t, Value value)
{
    LLVMOpcode opcode = llvm.GetInstructionOpcode(value); /* 0 unless it is an instruction */
    if (opcode == LLVMCall && llvm.GetTypeKind(llvm.TypeOf(value)) == LLVMVectorTypeKind)
        return calls_intrinsic(value, "llvm.masked.load") || calls_intrinsic(value, "llvm.masked.gather");
    if (opcode != LLVMLoad || llvm.GetOrdering(value) != LLVMAtomicOrderingNotAtomic)
        return false;
    /* Whole addresses are in roots, which change only at safepoints. */
    bool is_root = llvm.GetTypeKind(llvm.TypeOf(value)) == LLVMPointerTypeKind;
    bool is_threads_own =
        llvm.GetPointerAddressSpace(llvm.TypeOf(llvm.GetOperand(value, 0))) == THREAD_ADDRESS_SPACE;
    Value tag = llvm.GetMetadata(value, llvm.GetMDKindIDInContext(t->context, "tbaa", 4));
    return !is_root && !is_threads_own && !(tag && tag == t->alias_tags[ALIAS_IMMUTABLE]);
}

void races_freeze_loads(const Translator *t)
{
    EACH_INSTRUCTION(load, t->function)
    {
        if (!may_be_undefined(t, load))
            continue;
        llvm.PositionBuilderBefore(t->builder, next);
        Value frozen = llvm.BuildFreeze(t->builder, load, "");
        llvm.ReplaceAllUsesWith(load, frozen);
        llvm.SetOperand(frozen, 0, load);
    }
}

void races_thaw_loads(const Translator *t)
{
    EACH_INSTRUCTION(frozen, t->function)
    {
        if (llvm.GetInstructionOpcode(frozen) != LLVMFreeze ||
            !may_be_undefined(t, llvm.GetOperand(frozen, 0)))
            continue;
        llvm.ReplaceAllUsesWith(frozen, llvm.GetOperand(frozen, 0));
        llvm.InstructionEraseFromParent(frozen);
    }
}
