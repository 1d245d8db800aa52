/* classfile/return_address.h: where the addresses that jsr pushes can still be returned to. */
#pragma once
#include "base/arena.h"
#include "classfile/bytecode.h"

typedef struct ReturnAddresses ReturnAddresses;
typedef struct Subroutine Subroutine;

/* `code` is verified. All results lie in `scratch`. */
ReturnAddresses *return_addresses_find(Arena *scratch, const ClassFile *file, const Bytecode *code);

/* The address that a jsr to `entry` pushes. */
const Subroutine *return_addresses_follow(ReturnAddresses *addresses, uint32_t entry);

/* Whether a ret of the subroutine's address can be reached from `bci`. */
bool return_addresses_may_return(const ReturnAddresses *addresses, const Subroutine *subroutine,
                                 uint32_t bci);

/* Addresses are tracked only in the top 64 slots of the operand stack. This says whether one went deeper, in
 * which case the other answers are not to be trusted. */
bool return_addresses_are_lost(const ReturnAddresses *addresses);
