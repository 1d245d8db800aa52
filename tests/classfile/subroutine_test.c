/* Runs code before and after inlining, and compares the instructions that it passed. */
#include "classfile/attribute.h"
#include "classfile/subroutine.h"
#include "tests/check_main.h"
#include "tests/classfile/library.h"

static Arena arena;

static uint32_t handler_for(const Bytecode *code, uint32_t bci)
{
    for (uint32_t i = 0; i < code->handler_count; i++)
        if (bci >= code->handlers[i].start && bci < code->handlers[i].end)
            return code->handlers[i].handler;
    return code->length;
}

/* Each iload reads the next bit of `choices`. Returns a hash of the original offsets of the nops. */
static uint64_t run(const Bytecode *code, uint32_t choices)
{
    uint32_t stack[UINT8_MAX + 1] = {0}, locals[32] = {0};
    uint8_t depth = 0;
    uint64_t trace = 0;
    for (uint32_t bci = 0; bci < code->length;) {
        Instruction at = bytecode_read(code, bci);
        bci = at.next;
        switch (at.opcode) {
        case OP_NOP:
            trace = trace * 31 + 1 + (code->original_bci ? code->original_bci[at.bci] : at.bci);
            break;
        case OP_ACONST_NULL: stack[depth++] = 0; break;
        case OP_ILOAD: stack[depth++] = choices & 1, choices >>= 1; break;
        case OP_ASTORE: locals[at.index] = stack[--depth]; break;
        case OP_POP: depth--; break;
        case OP_SWAP: {
            uint32_t upper = stack[--depth], lower = stack[--depth];
            stack[depth++] = upper;
            stack[depth++] = lower;
            break;
        }
        case OP_IFEQ:
        case OP_IFNE: bci = !stack[--depth] == (at.opcode == OP_IFEQ) ? at.target : bci; break;
        case OP_LOOKUPSWITCH:
            bci = stack[--depth] ? bytecode_switch_case(code, &at, 0).target : at.target;
            break;
        case OP_JSR: stack[depth++] = bci; [[fallthrough]];
        case OP_GOTO: bci = at.target; break;
        case OP_RET: bci = locals[at.index]; break;
        case OP_ATHROW: bci = handler_for(code, at.bci), depth = 1; break;
        default: return trace;
        }
    }
    return ~trace;
}

static Bytecode inline_and_compare(ClassWriter *writer)
{
    const ClassFile *file = library_finish(writer, "(I)V", 16, 32);
    Bytecode original = attribute_code(&arena, file, file->methods);
    Bytecode copy = original;
    ck_assert(subroutines_present(&copy) && subroutines_inline(&arena, file, file->methods, &copy) &&
              !subroutines_present(&copy));
    for (uint32_t choices = 0; choices < 32; choices++)
        ck_assert_uint_eq(run(&copy, choices), run(&original, choices));
    return copy;
}

START_TEST(an_inner_subroutine_may_return_from_the_outer_one)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_JSR, 0, 9, OP_NOP, OP_JSR, 0, 5, OP_NOP, OP_RETURN);
    PUT(&writer, code, OP_ASTORE_1, OP_JSR, 0, 6, OP_NOP, OP_RET, 1);
    PUT(&writer, code, OP_ASTORE_2, OP_NOP, OP_ILOAD_0, OP_IFEQ, 0, 5, OP_RET, 1, OP_RET, 2);
    inline_and_compare(&writer);
}
END_TEST

START_TEST(the_address_may_stay_on_the_stack_or_be_dropped)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_JSR, 0, 10, OP_NOP, OP_JSR, 0, 6, OP_JSR, 0, 11);
    PUT(&writer, code, OP_ILOAD_0, OP_SWAP, OP_NOP, OP_ASTORE_3, OP_POP, OP_NOP, OP_RET, 3);
    PUT(&writer, code, OP_POP, OP_NOP, OP_RETURN);
    inline_and_compare(&writer);
}
END_TEST

START_TEST(a_switch_is_aligned_anew_in_each_copy)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_JSR, 0, 8, OP_NOP, OP_JSR, 0, 4, OP_RETURN, OP_ASTORE_1, OP_ILOAD_0);
    PUT(&writer, code, OP_TABLESWITCH, 0, 0, 0, 0, 18, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 19, OP_NOP, OP_NOP,
        OP_RET, 1);
    inline_and_compare(&writer);
}
END_TEST

/* Were the code after each one copied for its context, this would double twenty-five times. */
START_TEST(leaving_by_an_exception_copies_nothing_more)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    for (uint8_t slot = 1; slot <= 25; slot++) {
        uint32_t start = writer.code.count;
        PUT(&writer, code, OP_JSR, 0, 6, OP_GOTO, 0, 15, OP_ASTORE, slot, OP_ILOAD_0, OP_IFEQ, 0, 5,
            OP_ACONST_NULL, OP_ATHROW, OP_RET, slot, OP_POP, OP_NOP, OP_NOP);
        class_writer_put(&writer, &writer.handlers,
                         (uint64_t)start << 48 | (uint64_t)(start + 16) << 32 | (start + 16) << 16, 8);
    }
    PUT(&writer, code, OP_RETURN);
    uint32_t length = writer.code.count;
    ck_assert_uint_lt(inline_and_compare(&writer).length, 2UL * length);
}
END_TEST

/* Each level calls the next one twice. */
static ClassWriter doubling(uint8_t levels)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_JSR, 0, 4, OP_RETURN);
    for (uint8_t slot = 1; slot < levels; slot++)
        PUT(&writer, code, OP_ASTORE, slot, OP_JSR, 0, 8, OP_JSR, 0, 5, OP_RET, slot);
    PUT(&writer, code, OP_ASTORE, levels, OP_ILOAD_0, OP_IFNE, 0, 4, OP_NOP, OP_RET, levels);
    return writer;
}

START_TEST(a_copy_may_outgrow_short_jumps)
{
    ClassWriter writer = doubling(13);
    ck_assert_uint_gt(inline_and_compare(&writer).length, UINT16_MAX);
}
END_TEST

START_TEST(callers_share_a_subroutine_where_copies_would_be_too_many)
{
    ClassWriter writer = doubling(30);
    const ClassFile *file = library_finish(&writer, "(I)V", 16, 32);
    Bytecode code = attribute_code(&arena, file, file->methods);
    uint32_t length = code.length;
    ck_assert(subroutines_inline(&arena, file, file->methods, &code) && code.has_false_paths);
    ck_assert_uint_lt(code.length, 10UL * length);
}
END_TEST

/* Each level has two subroutines, and each of them calls both of the next. */
START_TEST(exponentially_many_chains_are_refused)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_JSR, 0, 4, OP_RETURN);
    for (uint8_t slot = 1; slot < 30; slot++) {
        PUT(&writer, code, OP_ASTORE, slot, OP_JSR, 0, 18, OP_JSR, 0, 25, OP_RET, slot);
        PUT(&writer, code, OP_ASTORE, slot, OP_JSR, 0, 8, OP_JSR, 0, 15, OP_RET, slot);
    }
    for (int i = 0; i < 2; i++)
        PUT(&writer, code, OP_ASTORE, 30, 0, 0, 0, 0, 0, 0, OP_RET, 30);
    const ClassFile *file = library_finish(&writer, "(I)V", 16, 32);
    Bytecode code = attribute_code(&arena, file, file->methods);
    ck_assert(!subroutines_inline(&arena, file, file->methods, &code));
    ck_assert_ptr_null(code.original_bci);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_inner_subroutine_may_return_from_the_outer_one);
    tcase_add_test(tests, the_address_may_stay_on_the_stack_or_be_dropped);
    tcase_add_test(tests, a_switch_is_aligned_anew_in_each_copy);
    tcase_add_test(tests, leaving_by_an_exception_copies_nothing_more);
    tcase_add_test(tests, a_copy_may_outgrow_short_jumps);
    tcase_add_test(tests, callers_share_a_subroutine_where_copies_would_be_too_many);
    tcase_add_test(tests, exponentially_many_chains_are_refused);
}
