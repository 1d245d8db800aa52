/* jit/llvm/symbols.h: the numbers and addresses that one method's machine code leaves open until it is
 * linked. They are numbered as they are first asked for. Nothing here needs LLVM. */
#pragma once
#include "jit/ir/compilation.h"
#include "runtime/code/convention.h"

/* All that LLVM is told of a symbol's value. */
typedef enum SymbolRange : uint8_t {
    RANGE_NEAR, /* the code cache reaches it with a relative address */
    RANGE_31_BITS,
    RANGE_32_BITS,
    RANGE_64_BITS,
} SymbolRange;

typedef struct LinkSymbol {
    uint64_t value;
    SymbolRange range;
} LinkSymbol;

/* The first two have no value before the code has its place. */
enum : uint32_t { SYMBOL_OF_CODE, SYMBOL_OF_OBJECTS, SYMBOL_OF_FIRST_STUB, NO_SYMBOL = UINT32_MAX };

typedef struct LinkSymbols {
    Compilation *compilation;
    VECTOR(LinkSymbol) list;
    Map of_functions, of_constants; /* the numbers */
} LinkSymbols;

LinkSymbols symbols_new(Compilation *compilation);

/* These give NO_SYMBOL for what is to be a literal. Without a transcript, only a near function is a symbol.
 */
uint32_t symbols_number_function(LinkSymbols *symbols, const void *function);
uint32_t symbols_number_constant(LinkSymbols *symbols, const Node *constant);
