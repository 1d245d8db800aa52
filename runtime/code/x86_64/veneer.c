/* The stubs lie in the VM's library. If that is out of a call's reach, a jump in the cache leads to each. */
#include "runtime/code/cache.h"
#include "runtime/code/convention.h"

#include <string.h>

static const void *stubs[STUB_COUNT];

static const void *new_veneer(uintptr_t target)
{
    static const uint8_t jump_through_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
    uint8_t *veneer = code_cache_allocate(sizeof jump_through_next_word + sizeof target, NULL);
    REQUIRE(veneer);
    memcpy(veneer, jump_through_next_word, sizeof jump_through_next_word);
    memcpy(veneer + sizeof jump_through_next_word, &target, sizeof target);
    code_cache_publish(veneer, sizeof jump_through_next_word + sizeof target);
    return veneer;
}

void stub_define(Stub stub, void (*code)(void))
{
    stubs[stub] = code_cache_reaches((const void *)code) ? (const void *)code : new_veneer((uintptr_t)code);
}

const void *stub_address(Stub stub)
{
    return stubs[stub];
}
