/* jit/llvm/translator.h: translating a lowered graph to LLVM's IR; shared by the files of this room.
 *
 * A statepoint gives every live reference a new name, and only that name is used after it. So `names` holds,
 * for each node, the name that is good at the place being emitted.
 */
#pragma once
#include "base/bitset.h"
#include "jit/llvm/llvm_api.h"
#include "jit/lower/backend.h"
#include "runtime/code/convention.h"

typedef LLVMValueRef LlvmValue;

/* The symbols that the object file leaves open. A stub's name is followed by its number. */
#define OBJECTS_SYMBOL "kiln.objects"
#define ENTRY_SYMBOL "kiln.entry"
#define STUB_SYMBOL "kiln.stub."

/* Which references are live where. */
typedef struct Liveness {
    NodeList *at_top;     /* by block, without its own phis */
    NodeList *after_site; /* by node, for those with a frame state */
} Liveness;

/* One statepoint's number is its index among these. */
typedef struct Statepoint {
    const Node *node;
    NodeList values; /* its deopt operands */
} Statepoint;

typedef struct Translator {
    Graph *graph;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LlvmValue function;
    LLVMMetadataRef scope; /* NULL unless the vectoriser's remarks are wanted */
    LLVMTypeRef types[IR_REF + 1];
    LLVMTypeRef i1, i8, pointer;

    Liveness liveness;
    LlvmValue *names; /* by node. A comparison's is an i1 */
    struct BlockEntry *blocks;
    VECTOR(Statepoint) statepoints;

    LlvmValue objects;
    LlvmValue stubs[STUB_COUNT];
    LlvmValue alias_tags[ALIAS_COUNT + 1];
    /* The last exit that was emitted for a guard, which the next may share if the names are still these. */
    const Node *exit_guard;
    LLVMBasicBlockRef exit_block;
    NodeList exit_values;
    LlvmValue *exit_names;
} Translator;

#define VALUES(...) ((LlvmValue[]){__VA_ARGS__}), COUNT_OF(((LlvmValue[]){__VA_ARGS__}))

/* liveness.c */
Liveness translate_find_live_references(Graph *graph);

/* function.c: fills the module with the one function. */
void translate_function(Translator *t);
LLVMBasicBlockRef translate_new_block(Translator *t);
/* Ends the present LLVM block with a jump to `to`, along an edge from the IR's block `from`. */
void translate_jump(Translator *t, const Block *from, const Block *to);
LlvmValue translate_weighted_branch(Translator *t, LlvmValue condition, LLVMBasicBlockRef if_true,
                                    LLVMBasicBlockRef if_false, float probability);

/* values.c */
LlvmValue translate_operand(Translator *t, const Node *node);
LlvmValue translate_condition(Translator *t, const Node *node);
LlvmValue translate_computation(Translator *t, const Node *node);
LlvmValue translate_integer(const Translator *t, IrType type, int64_t bits);
/* `overloads` are the types in the intrinsic's full name. */
LlvmValue translate_declaration(Translator *t, const char *name, LLVMTypeRef *overloads,
                                size_t overload_count);
LlvmValue translate_intrinsic(Translator *t, const char *name, LLVMTypeRef overload, LlvmValue *arguments,
                              size_t count);
void translate_set_metadata(Translator *t, LlvmValue instruction, const char *kind, LLVMMetadataRef *operands,
                            size_t count);
LLVMAttributeRef translate_attribute(const Translator *t, const char *name);

/* memory.c */
LlvmValue translate_access(Translator *t, const Node *node);
LlvmValue translate_object(Translator *t, uint32_t index);
void translate_fence(Translator *t, MemoryOrder order);

/* races.c: gives every plain load that may race one definite value, or undoes that for the vectoriser. */
void translate_freeze_loads(const Translator *t);
void translate_thaw_loads(const Translator *t);

/* calls.c. A call that a CATCH follows ends its block. */
void translate_call(Translator *t, const Node *node);
void translate_guard(Translator *t, const Node *guard);
void translate_exit(Translator *t, const Node *node);

/* vectoriser_remarks.c, for a compilation that has remarks. */
void translate_prepare_remarks(Translator *t);
void translate_mark_block(Translator *t, const Block *block);
void translate_hear_remark(Compilation *compilation, const char *remark);

/* Core.h has no name for the second. */
enum { PRESERVE_ALL = LLVMPreserveAllCallConv, PRESERVE_NONE = 21 };
