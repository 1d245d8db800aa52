/* The names by which LLVM's code refers to what lies outside it: see symbols.h. */
#include "jit/llvm/translator.h"

#include <stdio.h>
#include <string.h>

static LlvmValue hidden(LlvmValue global)
{
    llvm_api.SetVisibility(global, LLVMHiddenVisibility);
    return global;
}

LlvmValue translate_external_function(Translator *t, const char *name)
{
    return llvm_api.GetNamedFunction(t->module, name)
               ?: hidden(llvm_api.AddFunction(t->module, name,
                                              llvm_api.FunctionType(t->types[IR_VOID], NULL, 0, false)));
}

/* The value may be an immediate. LLVM takes two variables to have different addresses unless one is empty,
 * and two of these may well be equal. */
static LlvmValue declare_absolute(Translator *t, const char *name, SymbolRange range)
{
    /* Each range excludes its end, and from -1 to -1 stands for all values. */
    int64_t end = range == RANGE_31_BITS ? 1L << 31 : range == RANGE_32_BITS ? 1L << 32 : -1;
    LLVMMetadataRef bounds[] = {llvm_api.ValueAsMetadata(translate_integer(t, IR_I64, MIN(end, 0L))),
                                llvm_api.ValueAsMetadata(translate_integer(t, IR_I64, end))};
    LlvmValue global = hidden(llvm_api.AddGlobal(t->module, llvm_api.ArrayType2(t->i8, 0), name));
    llvm_api.GlobalSetMetadata(
        global, llvm_api.GetMDKindIDInContext(t->context, "absolute_symbol", strlen("absolute_symbol")),
        llvm_api.MDNodeInContext2(t->context, bounds, COUNT_OF(bounds)));
    return global;
}

LlvmValue translate_symbol(Translator *t, uint32_t number)
{
    LlvmValue symbol = map_get(&t->symbol_names, number);
    if (symbol)
        return symbol;
    char name[sizeof SYMBOL_PREFIX + sizeof "4294967295"];
    snprintf(name, sizeof name, SYMBOL_PREFIX "%u", number);
    SymbolRange range = t->symbols->list.at[number].range;
    symbol = number == SYMBOL_OF_OBJECTS ? hidden(llvm_api.AddGlobal(t->module, t->i8, name))
             : range == RANGE_NEAR       ? translate_external_function(t, name)
                                         : declare_absolute(t, name, range);
    map_put(&t->symbol_names, number, symbol);
    return symbol;
}

/* As a near symbol, an address makes for shorter instructions, and a direct call. */
LlvmValue translate_function_address(Translator *t, const void *function)
{
    uint32_t number = symbols_number_function(t->symbols, function);
    return number != NO_SYMBOL
               ? translate_symbol(t, number)
               : llvm_api.BuildCast(t->builder, LLVMIntToPtr,
                                    translate_integer(t, IR_I64, (intptr_t)function), t->pointer, "");
}
