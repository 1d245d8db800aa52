#include "runtime/frame/native_leaf.h"
#include "runtime/frame/x86_64/instruction.h"
#include "tests/check_main.h"

#include <dlfcn.h>

/* Each sample follows two bytes: its length, and its LeafKind. */
#define SAMPLE(kind, text) ".byte 9f - 8f, " #kind "\n8: " text "\n9:\n"
#define NONE(text) SAMPLE(0, text)
#define LOOPS(text) SAMPLE(1, text)
#define BOUNDED(text) SAMPLE(2, text)
static_assert(LEAF_NONE == 0 && LEAF_WITH_LOOPS == 1 && LEAF_BOUNDED == 2);

// clang-format off
__asm__(".pushsection .rodata\n"
        "functions:\n"
        BOUNDED("endbr64; lea (%rdx,%rcx), %eax; ret")
        BOUNDED("push %rbp; mov %rsp, %rbp; sub $16, %rsp; mov %edx, -4(%rbp); leave; ret")
        BOUNDED("test %edi, %edi; js 1f; ret; 1: ud2")
        BOUNDED("jmp 1f; syscall; 1: ret")
        BOUNDED("movabs $0x050f050f050f050f, %rax; ret")
        LOOPS("1: dec %edi; jnz 1b; ret")
        LOOPS("1: jmp 1b")
        LOOPS("rep movsb; ret")
        LOOPS("rep stosq; ret")
        NONE("ldmxcsr (%rdi); ret")
        NONE("vldmxcsr (%rdi); ret")
        NONE("test %edi, %edi; jz 1f; ret; 1: wrgsbase %rdi; ret")
        NONE("fxrstor (%rdi); ret")
        NONE("xrstor64 (%rdi); ret")
        NONE("mov %edi, %gs; ret")
        NONE("pop %gs; ret")
        NONE("lgs (%rdi), %eax; ret")
        NONE("syscall; ret")
        NONE("int $0x80; ret")
        NONE("call 1f; 1: ret")
        NONE("call *8(%rdi); ret")
        NONE("jmp *%rax")
        NONE("xbegin 1f; 1: ret")
        NONE("mov (%rdi), %rsp; ret")
        NONE("mov %rdi, %rsp; ret")
        NONE("xchg %rax, %rsp; ret")
        NONE("nop")                 /* runs past the end */
        NONE(".byte 0xb8, 1")       /* ends within an instruction */
        NONE("jmp . - 100")
        ".byte 0\n"
        "instructions:\n"
        NONE("ret") NONE("cltq") NONE("push %r12") NONE("push $1000") NONE("bswap %r9") NONE("vzeroupper")
        NONE("add $1000, %eax") NONE("add $1000, %ax") NONE("add $100000, %rax") NONE("test $1, %al")
        NONE("mov $1, %cx") NONE("mov $1, %r9d") NONE("movabs $1, %r9") NONE("mov %esp, %r12d")
        NONE("test $1000, %ecx") NONE("neg %rbp") NONE("shl $3, %r13") NONE("imul $1000, %esp, %ecx")
        NONE("jne . + 2") NONE("jne . + 1000") NONE("jmp . + 1000") NONE("nopw %cs:0(%rax,%rax)")
        NONE("shld $3, %eax, %ecx") NONE("bt $3, %eax") NONE("fldt 8(%rsp)") NONE("psrlq $3, %xmm1")
        NONE("shufps $3, %xmm1, %xmm2") NONE("vcvttpd2udq %zmm1, %ymm2") NONE("kmovq %k1, %rax")
        NONE("vpcmpb $4, 64(%rdi), %zmm16, %k1") NONE("vaddph %zmm1, %zmm2, %zmm3")
        ".byte 0\n"
        ".popsection\n");
// clang-format on

extern const uint8_t functions[] __attribute__((visibility("hidden")));
extern const uint8_t instructions[] __attribute__((visibility("hidden")));

START_TEST(a_function_is_a_leaf_only_if_every_path_is_harmless)
{
    int number = 0;
    for (const uint8_t *at = functions; *at; at += 2 + *at, number++)
        ck_assert_msg(native_leaf_kind_within(at + 2, at + 2, at + 2 + *at) == at[1], "sample %d", number);
    ck_assert_int_gt(number, 20);
}
END_TEST

START_TEST(instructions_with_no_memory_operand_have_their_lengths)
{
    int number = 0;
    for (const uint8_t *at = instructions; *at; at += 2 + *at, number++)
        ck_assert_msg(instruction_decode(at + 2).end == at + 2 + *at, "sample %d", number);
    ck_assert_int_gt(number, 20);
}
END_TEST

START_TEST(only_the_code_of_libraries_is_read)
{
    void *library = dlopen("libc.so.6", RTLD_LAZY);
    ck_assert_int_eq(native_leaf_kind(dlsym(library, "labs")), LEAF_BOUNDED);
    ck_assert_int_eq(native_leaf_kind(dlsym(library, "getpid")), LEAF_NONE);
    ck_assert_int_eq(native_leaf_kind(functions + 2), LEAF_NONE);
    ck_assert_int_eq(native_leaf_kind(NULL), LEAF_NONE);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_function_is_a_leaf_only_if_every_path_is_harmless);
    tcase_add_test(tests, instructions_with_no_memory_operand_have_their_lengths);
    tcase_add_test(tests, only_the_code_of_libraries_is_read);
}
