#include "classfile/bytecode.h"
#include "tests/check_main.h"

#define CODE(...) \
    (&(Bytecode){.bytes = (const uint8_t[]){__VA_ARGS__}, .length = sizeof((uint8_t[]){__VA_ARGS__})})

START_TEST(descriptors_may_have_a_parenthesis_in_a_name)
{
    const char *descriptor = "(J[[DLa)b;Z)[La;";
    ck_assert_uint_eq(descriptor_parameter_slots(descriptor), 5);
    ck_assert_str_eq(descriptor_result(descriptor), "[La;");
    ck_assert_int_eq(descriptor_type(descriptor + 2), TYPE_OBJECT);
    ck_assert_int_eq(descriptor_type("V"), TYPE_VOID);
}
END_TEST

static int slots_of(const char *letters)
{
    int slots = 0;
    for (; *letters; letters++)
        slots += *letters == 'J' || *letters == 'D' ? 2 : 1;
    return slots;
}

START_TEST(the_table_agrees_with_itself)
{
    for (int opcode = 0; opcode < 256; opcode++) {
        const OpcodeInfo *info = &opcode_info[opcode];
        ck_assert(!info->name[0] == (opcode >= OPCODE_COUNT));
        ck_assert(info->pops == EFFECT_VARIES ||
                  (slots_of(info->takes) == info->pops && slots_of(info->gives) == info->pushes));
    }
    Mnemonic mnemonic = opcode_mnemonic(OP_DUP2_X1);
    ck_assert_str_eq(mnemonic.text, "dup2_x1");
}
END_TEST

START_TEST(short_and_wide_forms_come_out_plain)
{
    Instruction read = bytecode_read(CODE(OP_DSTORE_3), 0);
    ck_assert(read.opcode == OP_DSTORE && read.index == 3 && read.next == 1);
    read = bytecode_read(CODE(OP_ICONST_M1), 0);
    ck_assert(read.opcode == OP_SIPUSH && read.value == -1);
    read = bytecode_read(CODE(OP_IINC, 7, 0x80), 0);
    ck_assert(read.index == 7 && read.value == -128);
    read = bytecode_read(CODE(OP_WIDE, OP_IINC, 1, 0, 0xff, 0), 0);
    ck_assert(read.opcode == OP_IINC && read.index == 256 && read.value == -256 && read.next == 6);
    read = bytecode_read(CODE(OP_NOP, OP_GOTO_W, 0xff, 0xff, 0xff, 0xff), 1);
    ck_assert(read.opcode == OP_GOTO && read.target == 0);
}
END_TEST

START_TEST(a_table_reads_as_keys_and_targets)
{
    const Bytecode *code = CODE(OP_NOP, OP_TABLESWITCH, 0, 0, 0, 0, 0, 30, 0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0,
                                0, 0, 0, 40, 0xff, 0xff, 0xff, 0xff);
    Instruction read = bytecode_read(code, 1);
    ck_assert(read.opcode == OP_LOOKUPSWITCH && read.target == 31 && read.case_count == 2 && read.next == 24);
    SwitchCase first = bytecode_switch_case(code, &read, 0);
    SwitchCase second = bytecode_switch_case(code, &read, 1);
    ck_assert(first.key == -1 && first.target == 41 && second.key == 0 && second.target == 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, descriptors_may_have_a_parenthesis_in_a_name);
    tcase_add_test(tests, the_table_agrees_with_itself);
    tcase_add_test(tests, short_and_wide_forms_come_out_plain);
    tcase_add_test(tests, a_table_reads_as_keys_and_targets);
}
