#include "runtime/frame/context.h"

#include "runtime/frame/x86_64/instruction.h"

void context_print(const ucontext_t *context, void print(const char *format, ...))
{
    static const char *const names[] = {
        [REG_R8] = "r8",   [REG_R9] = "r9",   [REG_R10] = "r10", [REG_R11] = "r11",
        [REG_R12] = "r12", [REG_R13] = "r13", [REG_R14] = "r14", [REG_R15] = "r15",
        [REG_RDI] = "rdi", [REG_RSI] = "rsi", [REG_RBP] = "rbp", [REG_RBX] = "rbx",
        [REG_RDX] = "rdx", [REG_RAX] = "rax", [REG_RCX] = "rcx", [REG_RSP] = "rsp",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        print("  %3s=%016llx%s", names[i], context->uc_mcontext.gregs[i], i % 4 == 3 ? "\n" : "");
}

const uint8_t *context_instruction_end(const uint8_t *pc)
{
    const uint8_t *end = instruction_decode(pc).end;
    REQUIRE(end);
    return end;
}
