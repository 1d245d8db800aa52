#include "classfile/attribute.h"
#include "classfile/retention.h"
#include "tests/check_main.h"
#include "tests/classfile/library.h"

static Arena arena;

static const Flow *analyse(ClassWriter *writer, const char *descriptor, uint32_t max_stack,
                           uint32_t max_locals)
{
    const ClassFile *file = library_finish(writer, descriptor, max_stack, max_locals);
    Bytecode code = attribute_code(&arena, file, file->methods);
    return flow_analyse(&arena, file, arena_copy(&arena, &code, sizeof code));
}

/* A letter for each slot: V where it is dead. */
static const char *types_at(const Flow *flow, uint32_t bci)
{
    uint32_t room = flow->code->max_locals + flow->code->max_stack;
    BasicType *types = ARENA_ARRAY(&arena, BasicType, room);
    char *letters = ARENA_ARRAY(&arena, char, room + 1);
    uint32_t count = flow->code->max_locals + flow_slot_types(flow, bci, types);
    for (uint32_t i = 0; i < count; i++)
        letters[i] = descriptor_basic_types[types[i]].letter;
    return letters;
}

/* L for each local that holds a reference, else V. The only argument is a reference. */
static const char *retained_at(const Flow *flow, uint32_t bci)
{
    uint32_t count = flow->code->max_locals;
    BasicType *at_entry = ARENA_ARRAY(&arena, BasicType, count),
              *types = ARENA_ARRAY(&arena, BasicType, count);
    char *letters = ARENA_ARRAY(&arena, char, count + 1);
    at_entry[0] = TYPE_OBJECT;
    retention_add_references(retention_analyse(&arena, flow, at_entry), bci, types);
    for (uint32_t i = 0; i < count; i++)
        letters[i] = types[i] == TYPE_OBJECT ? 'L' : 'V';
    return letters;
}

START_TEST(a_reference_is_retained_until_a_primitive_overlaps_it)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_ALOAD_0, OP_ASTORE_1, OP_ALOAD_0, OP_ASTORE_2, OP_LCONST_0, OP_LSTORE_0, OP_RETURN);
    const Flow *flow = analyse(&writer, "(LT;)V", 2, 4);
    ck_assert_str_eq(retained_at(flow, 1), "LVVV");
    ck_assert_str_eq(retained_at(flow, 5), "LLLV");
    ck_assert_str_eq(retained_at(flow, 6), "VVLV");
}
END_TEST

START_TEST(a_reference_is_retained_only_if_every_path_gives_one)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_ALOAD_0, OP_ASTORE_1, OP_ALOAD_0, OP_IFNULL, 0, 10, OP_ICONST_1, OP_ISTORE_1,
        OP_ALOAD_0, OP_ASTORE_2, OP_GOTO, 0xff, 0xf8, OP_RETURN);
    const Flow *flow = analyse(&writer, "(LT;)V", 1, 3);
    ck_assert_str_eq(retained_at(flow, 2), "LVV");
    ck_assert_str_eq(retained_at(flow, 10), "LVL");
    ck_assert_str_eq(retained_at(flow, 13), "LVV");
}
END_TEST

START_TEST(a_handler_retains_nothing_that_its_range_spoils_for_a_while)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_ALOAD_0, OP_ASTORE_1, OP_ICONST_1, OP_ISTORE_0, OP_ALOAD_1, OP_ASTORE_0, OP_RETURN,
        OP_ATHROW);
    PUT(&writer, handlers, 0, 2, 0, 7, 0, 7, 0, 0);
    const Flow *flow = analyse(&writer, "(LT;)V", 1, 2);
    ck_assert_str_eq(retained_at(flow, 6), "LL");
    ck_assert_str_eq(retained_at(flow, 7), "VL");
}
END_TEST

START_TEST(a_local_dies_at_its_last_read_and_may_change_its_type)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_ALOAD_0, OP_ARRAYLENGTH, OP_I2L, OP_DUP2, OP_LSTORE_0, OP_LLOAD_0, OP_LADD,
        OP_LRETURN);
    const Flow *flow = analyse(&writer, "([I)J", 4, 2);
    ck_assert_str_eq(types_at(flow, 0), "LV");
    ck_assert_str_eq(types_at(flow, 1), "VVL");
    ck_assert_str_eq(types_at(flow, 4), "VVJVJV");
    ck_assert_str_eq(types_at(flow, 5), "JVJV");
}
END_TEST

START_TEST(a_loop_keeps_what_its_head_reads)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_ALOAD_0, OP_IFNULL, 0, 7, OP_NOP, OP_GOTO, 0xff, 0xfb, OP_ILOAD_1, OP_IRETURN);
    const Flow *flow = analyse(&writer, "(Ljava/lang/Object;I)I", 1, 2);
    ck_assert_uint_eq(flow->block_count, 3);
    ck_assert_uint_eq(flow->blocks[0].successor_count, 2);
    ck_assert_str_eq(types_at(flow, 4), "LI");
    ck_assert_str_eq(types_at(flow, 8), "VI");
    ck_assert(bitset_has(flow->blocks[1].live_locals, 0) && !bitset_has(flow->blocks[2].live_locals, 0));
}
END_TEST

START_TEST(a_handler_keeps_its_locals_alive_across_stores)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_NOP, OP_ACONST_NULL, OP_ASTORE_0, OP_NOP, OP_ACONST_NULL, OP_ARETURN, OP_ALOAD_0,
        OP_ARETURN);
    PUT(&writer, handlers, 0, 1, 0, 4, 0, 6, 0, 0);
    const Flow *flow = analyse(&writer, "(LT;)LT;", 2, 1);
    ck_assert_str_eq(types_at(flow, 0), "L");
    ck_assert_str_eq(types_at(flow, 2), "LL");
    ck_assert_str_eq(types_at(flow, 4), "V");
    ck_assert_str_eq(types_at(flow, 6), "LL");
    ck_assert(flow->blocks[1].handler_count == 1 && flow->blocks[2].handler_count == 0 &&
              flow->blocks[3].is_handler);
}
END_TEST

START_TEST(a_stack_slot_with_two_types_is_dead)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_ILOAD_0, OP_IFEQ, 0, 7, OP_ACONST_NULL, OP_GOTO, 0, 4, OP_ICONST_1, OP_GOTO, 0, 3,
        OP_RETURN);
    ck_assert_str_eq(types_at(analyse(&writer, "(I)V", 1, 1), 12), "VV");
}
END_TEST

START_TEST(the_largest_method_needs_memory_in_proportion)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    PUT(&writer, code, OP_LCONST_0, OP_WIDE, OP_LSTORE, 0xff, 0xfd);
    enum { BLOCKS = 16000 };
    for (int i = 0; i < BLOCKS; i++)
        PUT(&writer, code, OP_LCONST_0, OP_GOTO, 0, 3);
    uint32_t end = writer.code.count;
    PUT(&writer, code, OP_WIDE, OP_LLOAD, 0xff, 0xfd, OP_LRETURN, OP_ATHROW);
    for (int i = 0; i < 10000; i++)
        PUT(&writer, handlers, 0, 5, end >> 8, end & 0xff, (end + 5) >> 8, (end + 5) & 0xff, 0, 0);
    const Flow *flow = analyse(&writer, "()J", 65535, 65535);
    ck_assert_uint_lt(arena.reserved, 8 * MB);
    const char *types = types_at(flow, end);
    ck_assert(types[0xfffd] == 'J' && strlen(types) == 65535 + 2 * BLOCKS);
}
END_TEST

START_TEST(straight_code_is_cut_into_short_blocks)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    for (int i = 0; i < 4 * FLOW_BLOCK_LIMIT; i++)
        PUT(&writer, code, OP_NOP);
    PUT(&writer, code, OP_FLOAD_0, OP_FRETURN);
    const Flow *flow = analyse(&writer, "(F)F", 1, 1);
    ck_assert_uint_eq(flow->block_count, 5);
    ck_assert_str_eq(types_at(flow, 1), "F");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_reference_is_retained_until_a_primitive_overlaps_it);
    tcase_add_test(tests, a_reference_is_retained_only_if_every_path_gives_one);
    tcase_add_test(tests, a_handler_retains_nothing_that_its_range_spoils_for_a_while);
    tcase_add_test(tests, a_local_dies_at_its_last_read_and_may_change_its_type);
    tcase_add_test(tests, a_loop_keeps_what_its_head_reads);
    tcase_add_test(tests, a_handler_keeps_its_locals_alive_across_stores);
    tcase_add_test(tests, a_stack_slot_with_two_types_is_dead);
    tcase_add_test(tests, the_largest_method_needs_memory_in_proportion);
    tcase_add_test(tests, straight_code_is_cut_into_short_blocks);
}
