#include "runtime/thread/c_call.h"

// clang-format off
#define LOAD(name, place) "movq 8*" #place "(%rbx), %" #name "\n"
#define STORE(name, place) "movq %" #name ", 8*" #place "(%rbx)\n"

/* The stack is aligned to 16 bytes at the call. After rbx, that takes a word of padding if the count is
 * even. */
__attribute__((naked)) void c_call(const void *, Slot[REGISTER_PLACES], const Slot *, size_t)
{
    __asm__("push %rbp\n"
            "mov %rsp, %rbp\n"
            "push %rbx\n"
            "mov %rdi, %r11\n"
            "mov %rsi, %rbx\n"
            "test $1, %cl\n"
            "jnz 1f\n"
            "push %rbx\n"
            "jmp 2f\n"
            "1:\n"
            "push -8(%rdx,%rcx,8)\n"
            "dec %rcx\n"
            "2:\n"
            "test %rcx, %rcx\n"
            "jnz 1b\n"
            C_ARGUMENT_REGISTERS(LOAD)
            "mov $8, %eax\n"
            "call *%r11\n"
            C_RESULT_REGISTERS(STORE)
            "mov -8(%rbp), %rbx\n"
            "leave\n"
            "ret\n");
}
// clang-format on
