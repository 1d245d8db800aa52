/* jit/llvm/translator.h: translating a lowered graph to LLVM's IR; shared by the files of this room.
 *
 * A safepoint may move any object, so no name of a reference is used across one: see roots.c. `names` holds,
 * for each node, the name that is good at the place being emitted. Read it through translate_operand.
 */
#pragma once
#include "base/bitset.h"
#include "base/map.h"
#include "jit/ir/simd.h"
#include "jit/llvm/llvm_api.h"
#include "jit/llvm/symbols.h"
#include "jit/lower/backend.h"
#include "runtime/code/convention.h"

typedef LLVMValueRef LlvmValue;

/* The name of a LinkSymbol is this and its number. */
#define SYMBOL_PREFIX "kiln.symbol."

enum : uint32_t { NO_ROOT_SLOT = UINT32_MAX };

/* Which references are live where. No two that are live at one place have the same root slot. */
typedef struct Liveness {
    NodeList *at_top; /* by block, without its own phis */
    NodeList *roots;  /* by node, for a safepoint: those that are live after it or in its frame state */
    uint32_t *slots;  /* by node. All roots have one */
    uint32_t slot_count;
} Liveness;

/* One statepoint's number is its index among these. Its deopt operands are the address of the root slots if
 * it `has_slots`, then the `values` that are not stored there. */
typedef struct Statepoint {
    const Node *node;
    uint32_t place;      /* see ImageSite.node */
    NodeList values;     /* of its frame state */
    LlvmValue *operands; /* by value: its name, or NULL if it is stored */
    bool has_slots;
} Statepoint;

/* Aliases that only LLVM's IR has. */
enum { ALIAS_OBJECT_TABLE = ALIAS_COUNT, ALIAS_ROOT_SLOTS, LLVM_ALIAS_COUNT };

typedef struct Translator {
    Graph *graph;
    LinkSymbols *symbols;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LlvmValue function;
    bool keeps_lines;      /* to the end, for lower/landmarks.h */
    LLVMMetadataRef scope; /* NULL unless those or the vectoriser's remarks are wanted */
    LLVMTypeRef types[SIMD_TYPE_LIMIT];
    LLVMTypeRef i1, i8, pointer;

    Liveness liveness;
    LlvmValue *names; /* by node. A comparison's is an i1. NULL for a reference that is only in its slot */
    bool *is_stored;  /* by node: whether its root slot has it */
    LlvmValue roots;  /* the address of the root slots, if there are any */
    float *use_frequencies; /* by node: within the loop that is being entered */
    struct BlockEntry *blocks;
    VECTOR(Statepoint) statepoints;
    uint32_t states_passed; /* the nodes with a frame state before the one being emitted */

    Map loop_identities; /* by header: its llvm.loop metadata */
    Map symbol_names;    /* by number */
    LlvmValue alias_tags[LLVM_ALIAS_COUNT];
    /* The last exit that was emitted for a guard, which the next may share if its values lie as they did. */
    Statepoint exit;
    LLVMBasicBlockRef exit_block;
} Translator;

#define VALUES(...) ((LlvmValue[]){__VA_ARGS__}), COUNT_OF(((LlvmValue[]){__VA_ARGS__}))

/* The instruction may be erased, or others put before it, meanwhile. */
#define EACH_INSTRUCTION(instruction, function)                                  \
    for (LLVMBasicBlockRef block = llvm_api.GetFirstBasicBlock(function); block; \
         block = llvm_api.GetNextBasicBlock(block))                              \
        for (LlvmValue instruction = llvm_api.GetFirstInstruction(block), next;  \
             instruction && (next = llvm_api.GetNextInstruction(instruction), true); instruction = next)

/* liveness.c */
Liveness translate_find_live_references(Graph *graph);

/* function.c: fills the module with the one function. */
void translate_function(Translator *t);
LlvmValue translate_weighted_branch(Translator *t, LlvmValue condition, LLVMBasicBlockRef if_true,
                                    LLVMBasicBlockRef if_false, float probability);

/* edges.c. Blocks are entered in the graph's order. */
void translate_prepare_blocks(Translator *t);
void translate_enter_block(Translator *t, const Block *block);
LLVMBasicBlockRef translate_new_block(Translator *t);
/* Notes what the present LLVM block brings along the edge from `from` to `to`, and returns where to jump. */
LLVMBasicBlockRef translate_arrive(Translator *t, const Block *from, const Block *to);
/* The same, and ends the block with that jump. */
void translate_jump(Translator *t, const Block *from, const Block *to);

/* roots.c. The first comes at the top of the entry block. The next two only access the reference's slot. */
void translate_declare_roots(Translator *t);
LlvmValue translate_load_root(Translator *t, const Node *reference);
void translate_store_root(Translator *t, const Node *reference, LlvmValue value);
/* Just before a safepoint: stores those that are not stored yet, and ends their names. */
void translate_store_roots(Translator *t, NodeList references);

/* values.c */
LlvmValue translate_operand(Translator *t, const Node *node);
LlvmValue translate_condition(Translator *t, const Node *node);
LlvmValue translate_computation(Translator *t, const Node *node);
LlvmValue translate_integer(const Translator *t, IrType type, int64_t bits);
/* `overloads` are the types in the intrinsic's full name. */
LlvmValue translate_declaration(Translator *t, const char *name, LLVMTypeRef *overloads,
                                size_t overload_count);
LlvmValue translate_function_call(Translator *t, LlvmValue function, LlvmValue *arguments, size_t count);
LlvmValue translate_intrinsic(Translator *t, const char *name, LLVMTypeRef overload, LlvmValue *arguments,
                              size_t count);
void translate_set_metadata(Translator *t, LlvmValue instruction, const char *kind, LLVMMetadataRef *operands,
                            size_t count);
LLVMAttributeRef translate_attribute(const Translator *t, const char *name);

/* externals.c */
LlvmValue translate_external_function(Translator *t, const char *name);
/* A pointer, with the value of that LinkSymbol. */
LlvmValue translate_symbol(Translator *t, uint32_t number);
LlvmValue translate_function_address(Translator *t, const void *function);

/* conversions.c: an IR_CONVERT of `value`. It may go on in a new block. */
LlvmValue translate_cast(Translator *t, const Node *node, LlvmValue value);

/* loop_advice.c, for each jump and each access that is emitted. */
void translate_advise_on_jump(Translator *t, LlvmValue jump, const Block *from, const Block *to);
void translate_advise_on_access(Translator *t, LlvmValue access, const Block *block);

/* memory.c */
/* Gives the access a TBAA tag for its alias. LLVM still takes a statepoint to write all memory, which keeps a
 * load of a reference from moving across a safepoint. */
void translate_tag_alias(Translator *t, LlvmValue instruction, unsigned alias);
LlvmValue translate_access(Translator *t, const Node *node);
LlvmValue translate_object(Translator *t, uint32_t index);
void translate_fence(Translator *t, MemoryOrder order);

/* narrow.c: after all of LLVM's passes. */
void translate_keep_references_narrow(Translator *t);

/* races.c: gives every plain load that may race one definite value, or undoes that for the vectoriser. */
void translate_freeze_loads(const Translator *t);
void translate_thaw_loads(const Translator *t);
/* After all the passes: lets a vector be loaded and widened by one instruction. */
void translate_thaw_widened_loads(const Translator *t);
uint64_t translate_count_racing_bytes(const Translator *t);

/* calls.c. A call that a CATCH follows ends its block. */
void translate_call(Translator *t, const Node *node);
void translate_guard(Translator *t, const Node *guard);
void translate_exit(Translator *t, const Node *node);

/* vectoriser_remarks.c, for a compilation that has remarks or keeps its lines. */
void translate_prepare_lines(Translator *t);
void translate_mark_block(Translator *t, const Block *block);
void translate_hear_remark(Compilation *compilation, const char *remark);

/* Core.h has no name for the second. */
enum { PRESERVE_ALL = LLVMPreserveAllCallConv, PRESERVE_NONE = 21 };
