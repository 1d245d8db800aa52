#include "runtime/frame/unwind.h"

#include "runtime/frame/deoptimize.h"
#include "runtime/sync/lock.h"

void unwind_frame(Thread *thread, const CompiledFrame *frame)
{
    for (uint32_t held = compiled_held_locks(frame); held > 0; held--)
        lock_exit_newest(thread);
    compiled_forget(thread, frame);
}

Transfer unwind_compiled(Thread *thread, FrameLink *stub)
{
    ASSERT(thread->exception);
    CompiledFrame frame = compiled_frame_above(thread, stub);
    for (; frame.code; frame = compiled_caller(thread, &frame)) {
        const SiteRecord *site = frame.site;
        ASSERT(site);
        /* A diverted frame must run no more of its code, so its handlers run in the interpreter. */
        if (site->landing_offset && !compiled_is_diverted(frame.callee))
            return (Transfer){frame.callee, frame.code->start + site->landing_offset};
        if (site->landing_offset || site->has_handlers) {
            Transfer transfer;
            if (deoptimize_for_exception(thread, &frame, &transfer))
                return transfer;
        }
        unwind_frame(thread, &frame);
    }
    return (Transfer){frame.callee, frame.callee->return_address};
}
