/* The stubs lie in the VM's library. If that is out of a call's reach, a jump in the cache leads to each. */
#include "runtime/code/cache.h"
#include "runtime/code/convention.h"

#include <string.h>

static const void *stubs[STUB_COUNT];

static bool is_within_reach(uintptr_t target)
{
    uintptr_t start = (uintptr_t)code_cache.start;
    return MAX(target, start + code_cache.size) - MIN(target, start) < INT32_MAX;
}

static const void *new_veneer(uintptr_t target)
{
    static const uint8_t jump_through_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
    uint8_t *veneer = cache_allocate(sizeof jump_through_next_word + sizeof target, NULL);
    REQUIRE(veneer);
    memcpy(veneer, jump_through_next_word, sizeof jump_through_next_word);
    memcpy(veneer + sizeof jump_through_next_word, &target, sizeof target);
    return veneer;
}

void stub_define(Stub stub, void (*code)(void))
{
    stubs[stub] = is_within_reach((uintptr_t)code) ? (const void *)code : new_veneer((uintptr_t)code);
}

const void *stub_address(Stub stub)
{
    return stubs[stub];
}
