/* classfile/type_check.h: the inside of verifier.h, shared by verifier.c and the type_check_*.c files.
 *
 * Each method is checked in one pass from its first instruction to its last. The first fault leaves by
 * longjmp, never across a call to the host; all memory is in arenas.
 */
#pragma once
#include "base/map.h"
#include "base/vector.h"
#include "classfile/attribute.h"
#include "classfile/verifier.h"

#include <setjmp.h>

/* A verification type (JVMS 4.10.1.2). A class or array is its name's Symbol; the rest are small numbers.
 * A long or double is followed by its second half, in the locals and on the stack. */
typedef enum CheckedType : uintptr_t {
    CHECKED_TOP,
    CHECKED_INT,
    CHECKED_FLOAT,
    CHECKED_DOUBLE,
    CHECKED_LONG,
    CHECKED_NULL,
    CHECKED_UNINITIALIZED_THIS, /* up to here they are a stack map's tags */
    CHECKED_DOUBLE_HALF,
    CHECKED_LONG_HALF,
    CHECKED_VOID,
    CHECKED_UNINITIALIZED, /* plus the offset of its `new` */
    CHECKED_FIRST_NAME = CHECKED_UNINITIALIZED + 65536,
} CheckedType;

static inline CheckedType checked_named(const Symbol *name)
{
    return (CheckedType)(uintptr_t)name;
}

/* NULL unless it is a class or an array. */
static inline const Symbol *checked_name(CheckedType type)
{
    return type >= CHECKED_FIRST_NAME ? (const Symbol *)(uintptr_t)type : NULL;
}

static inline bool checked_is_array(CheckedType type)
{
    return type >= CHECKED_FIRST_NAME && checked_name(type)->text[0] == '[';
}

static inline bool checked_is_uninitialized(CheckedType type)
{
    return type == CHECKED_UNINITIALIZED_THIS || (type >= CHECKED_UNINITIALIZED && type < CHECKED_FIRST_NAME);
}

static inline bool checked_is_reference(CheckedType type)
{
    return type >= CHECKED_UNINITIALIZED || type == CHECKED_NULL || type == CHECKED_UNINITIALIZED_THIS;
}

static inline bool checked_is_wide(CheckedType type)
{
    return type == CHECKED_LONG || type == CHECKED_DOUBLE;
}

static inline CheckedType checked_second_half(CheckedType wide)
{
    return wide == CHECKED_LONG ? CHECKED_LONG_HALF : CHECKED_DOUBLE_HALF;
}

/* A local of a declared frame that is not top. Frames share the lower ones, so that they take no more
 * room than the attribute that declares them. */
typedef struct DeclaredLocal {
    const struct DeclaredLocal *lower;
    uint32_t slot;
    CheckedType type;
} DeclaredLocal;

typedef struct DeclaredFrame {
    const DeclaredLocal *locals;
    uint32_t local_slots; /* with the tops */
    uint32_t depth;
    const CheckedType *stack;
    bool this_is_uninitialized;
} DeclaredFrame;

/* A descriptor's types. A field's is its `result`. */
typedef struct CheckedSignature {
    CheckedType result;
    uint32_t count, slots;
    CheckedType parameters[];
} CheckedSignature;

typedef struct TypeChecker {
    /* For the class. */
    const ClassFile *file;
    const VerifierHost *host;
    CheckedType self, object, throwable;
    Arena arena;
    const CheckedSignature **signatures; /* by the descriptor's pool index */
    Map classes;                         /* by name: what the host has loaded */
    VECTOR(const Symbol *) symbols;      /* to release */
    Verdict verdict;
    char *message;
    jmp_buf failure;

    /* For the method. */
    Arena scratch;
    const MethodInfo *method;
    Bytecode code;
    CheckedType result;
    bool is_constructor;
    uint8_t *marks;               /* by bci, and one more: AT_* */
    const DeclaredFrame **frames; /* by bci; NULL if it declares none at all */
    uint32_t *handlers_checked;   /* by handler: the `generation` that it was last checked with */

    /* Before the instruction at `bci`. */
    uint32_t bci;
    uint32_t depth;
    CheckedType *stack;
    CheckedType *locals;
    VECTOR(uint32_t) used_locals; /* holds every slot that is not top */
    uint32_t generation;          /* rises whenever the locals change */
    bool this_is_uninitialized;
} TypeChecker;

enum : uint8_t { AT_INSTRUCTION = 1, AT_TRY_START = 2 };

/* Ends the check with a VerifyError at the current instruction. `reason` may be NULL. */
[[noreturn]] void type_check_fail(TypeChecker *checker, const char *fault, const char *reason, ...)
    PRINTF_LIKE(3, 4);
[[noreturn]] void type_check_malformed(TypeChecker *checker, const char *format, ...) PRINTF_LIKE(2, 3);

/* Ends the check, adding the method to the message. */
[[noreturn]] void type_check_end(TypeChecker *checker, Verdict verdict, const char *fault);

/* A text that lasts until the method is done. */
const char *type_check_text(TypeChecker *checker, const char *format, ...) PRINTF_LIKE(2, 3);

/* type_check_types.c */
const char *type_check_describe(TypeChecker *checker, CheckedType type);
CheckedType type_check_intern(TypeChecker *checker, const char *text, size_t length);
/* Of the field descriptor at `text`, as the stack holds it. */
CheckedType type_check_descriptor_type(TypeChecker *checker, const char *text);
CheckedType type_check_class_entry_type(const TypeChecker *checker, uint32_t index);
const CheckedSignature *type_check_signature(TypeChecker *checker, uint32_t descriptor_index);
bool type_check_is_assignable_slowly(TypeChecker *checker, CheckedType from, CheckedType to);

static inline bool type_check_is_assignable(TypeChecker *checker, CheckedType from, CheckedType to)
{
    return from == to || type_check_is_assignable_slowly(checker, from, to);
}

/* type_check_questions.c: all that depends on other classes. */
bool type_check_is_superclass(const TypeChecker *checker, CheckedType type);
bool type_check_ask(TypeChecker *checker, VerifierQuestion question);

/* type_check_frames.c */
DeclaredFrame type_check_entry_frame(TypeChecker *checker);
void type_check_read_frames(TypeChecker *checker, const DeclaredFrame *entry);
void type_check_adopt(TypeChecker *checker, const DeclaredFrame *frame);
void type_check_fall_into(TypeChecker *checker, const DeclaredFrame *frame);
void type_check_jump(TypeChecker *checker, uint32_t target);
/* That each handler which covers the instruction accepts the locals as they are. */
void type_check_handlers(TypeChecker *checker);
void type_check_set_local(TypeChecker *checker, uint32_t slot, CheckedType type);
/* Everywhere in the current frame. */
void type_check_replace(TypeChecker *checker, CheckedType old, CheckedType new);

/* type_check_instructions.c: checks an instruction, and applies it to the current frame. */
void type_check_instruction(TypeChecker *checker, const Instruction *instruction);
void type_check_push(TypeChecker *checker, CheckedType type);
/* These two return what was there. */
CheckedType type_check_pop(TypeChecker *checker, CheckedType expected);
CheckedType type_check_pop_reference(TypeChecker *checker);
/* `tags` has a bit for each ConstantTag that will do. */
void type_check_entry(TypeChecker *checker, uint32_t index, uint32_t tags);

/* type_check_members.c */
void type_check_field_access(TypeChecker *checker, const Instruction *instruction);
void type_check_invoke(TypeChecker *checker, const Instruction *instruction);
