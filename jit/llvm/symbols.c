#include "jit/llvm/symbols.h"

#include "jit/ir/transcript.h"

LinkSymbols symbols_new(Compilation *compilation)
{
    Arena *arena = &compilation->arena;
    LinkSymbols symbols = {compilation, .of_functions.arena = arena, .of_constants.arena = arena};
    while (symbols.list.count < SYMBOL_OF_FIRST_STUB)
        ARENA_PUSH(arena, symbols.list, (LinkSymbol){0, RANGE_NEAR});
    for (Stub stub = 0; stub < STUB_COUNT; stub++)
        ARENA_PUSH(arena, symbols.list, (LinkSymbol){(uintptr_t)stub_address(stub), RANGE_NEAR});
    return symbols;
}

static uint32_t number_of(LinkSymbols *symbols, Map *numbers, uintptr_t identity, LinkSymbol symbol)
{
    uintptr_t number = (uintptr_t)map_get(numbers, identity);
    if (!number) {
        number = symbols->list.count;
        map_put(numbers, identity, (void *)number);
        ARENA_PUSH(&symbols->compilation->arena, symbols->list, symbol);
    }
    return (uint32_t)number;
}

uint32_t symbols_number_function(LinkSymbols *symbols, const void *function)
{
    bool is_near = code_cache_reaches(function);
    if (!function || (!is_near && !symbols->compilation->transcript))
        return NO_SYMBOL;
    return number_of(symbols, &symbols->of_functions, (uintptr_t)function,
                     (LinkSymbol){(uintptr_t)function, is_near ? RANGE_NEAR : RANGE_64_BITS});
}

uint32_t symbols_number_constant(LinkSymbols *symbols, const Node *constant)
{
    uintptr_t identity = transcript_symbol_of(symbols->compilation, constant);
    if (!identity)
        return NO_SYMBOL;
    uint64_t value = constant->type == IR_I32 ? (uint32_t)constant->bits : (uint64_t)constant->bits;
    /* An IR_I32 is a hash or a mask, whose top bit is set in one run and clear in the next. */
    SymbolRange range = value > UINT32_MAX                              ? RANGE_64_BITS
                        : value > INT32_MAX || constant->type == IR_I32 ? RANGE_32_BITS
                                                                        : RANGE_31_BITS;
    return number_of(symbols, &symbols->of_constants, identity, (LinkSymbol){value, range});
}
