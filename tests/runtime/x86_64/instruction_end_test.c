#include "runtime/frame/context.h"
#include "tests/check_main.h"

/* The assembler lays the instructions out, each after a byte that holds its length. */
#define SAMPLE(text) ".byte 2f - 1f\n1: " text "\n2:\n"

// clang-format off
__asm__(".pushsection .rodata\n"
        "samples:\n"
        SAMPLE("mov (%rax), %ecx")
        SAMPLE("mov 8(%r12), %rcx")
        SAMPLE("mov 0x1000(%rbp,%r9,4), %r10")
        SAMPLE("mov 16(,%rax,8), %eax")
        SAMPLE("mov 16(%rip), %eax")
        SAMPLE("movb $1, (%r13)")
        SAMPLE("movw $1000, 2(%rax)")
        SAMPLE("movq $-1, (%rsp)")
        SAMPLE("movsbl (%rdi,%rsi), %eax")
        SAMPLE("cmpl $1000, (%rax)")
        SAMPLE("testb $1, (%rax)")
        SAMPLE("testl $1, (%rax)")
        SAMPLE("negl (%rax)")
        SAMPLE("imul $3, (%rax), %ecx")
        SAMPLE("lock cmpxchg %rcx, 24(%rdx)")
        SAMPLE("movbe (%rax), %rcx")
        SAMPLE("movsd %xmm9, 8(%rax)")
        SAMPLE("pinsrd $1, (%rax), %xmm1")
        SAMPLE("pshufd $1, (%rax), %xmm1")
        SAMPLE("vmovdqu (%rax), %ymm1")
        SAMPLE("vpbroadcastd 4(%r8), %ymm1")
        SAMPLE("rorx $5, (%rax), %ecx")
        SAMPLE("vmovdqu64 %zmm20, 64(%rax,%rcx)")
        SAMPLE("vpternlogd $7, 4(%rax), %zmm1, %zmm2")
        ".byte 0\n"
        ".popsection\n");
// clang-format on

extern const uint8_t samples[] __attribute__((visibility("hidden")));

START_TEST(a_faulting_access_is_skipped_whole)
{
    ck_assert_uint_ne(samples[0], 0);
    for (const uint8_t *at = samples; *at; at += 1 + *at)
        ck_assert_int_eq(context_instruction_end(at + 1) - (at + 1), *at);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_faulting_access_is_skipped_whole);
}
