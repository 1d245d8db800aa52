/* The check of the stack that comes before LLVM's code: see runtime/code/convention.h. */
#include "jit/llvm/link.h"
#include "runtime/code/x86_64/padding.h"
#include "runtime/thread/thread.h"

static uint8_t *put_distance(uint8_t *at, ptrdiff_t distance)
{
    int32_t narrow = (int32_t)distance;
    REQUIRE(narrow == distance);
    return (uint8_t *)memcpy(at, &narrow, sizeof narrow) + sizeof narrow;
}

uint8_t *link_put_stack_check(uint8_t *function, uint32_t frame_size, uint32_t stagger)
{
    static const uint8_t lea_r10_rsp[] = {0x4c, 0x8d, 0x94, 0x24};
    static const uint8_t cmp_r10_gs[] = {0x65, 0x4c, 0x3b, 0x14, 0x25};
    static const uint8_t cmp_rsp_gs[] = {0x65, 0x48, 0x3b, 0x24, 0x25};
    static const uint8_t jb[] = {0x0f, 0x82};
    bool is_large = frame_size > UNCHECKED_FRAME_SIZE;
    if (!is_large)
        function = padding_write(function - stagger, stagger) - stagger;
    uint8_t *start = function - (is_large ? sizeof lea_r10_rsp + 4 : 0) - (sizeof cmp_rsp_gs + 4) -
                     (sizeof jb + 4),
            *at = start;
    if (is_large)
        at = put_distance(mempcpy(at, lea_r10_rsp, sizeof lea_r10_rsp), -(ptrdiff_t)frame_size);
    at = put_distance(mempcpy(at, is_large ? cmp_r10_gs : cmp_rsp_gs, sizeof cmp_rsp_gs),
                      offsetof(Thread, entry_limit));
    put_distance(mempcpy(at, jb, sizeof jb), (const uint8_t *)stub_address(STUB_INTERPRET) - function);
    return start;
}
