#include "runtime/thread/event.h"

#include "runtime/thread/machine.h"

enum : uint32_t { EVENT_CLEAR, EVENT_SET, EVENT_SLEEPING };

/* Sleeping and being woken takes some tens of microseconds, so a wait that is usually shorter is better spent
 * spinning. Each event adapts: a wait that outlasts the spin but ends within SHORT_WAIT_NANOS doubles the
 * next spin, and a longer one quarters it. Higher limits would save more sleeps and waste more processor
 * time. Chosen, not measured. */
enum { LEAST_SPIN_NANOS = 1000, MOST_SPIN_NANOS = 32000, SHORT_WAIT_NANOS = 64000 };

bool event_spinning_helps(void)
{
    static _Atomic int processors;
    int count = atomic_load_explicit(&processors, memory_order_relaxed);
    if (count == 0)
        processors = count = os_processor_count();
    return count > 1;
}

void event_set(Event *event)
{
    if (atomic_exchange(&event->word, EVENT_SET) == EVENT_SLEEPING)
        os_futex_wake(&event->word, 1);
}

bool event_take(Event *event)
{
    return atomic_load(&event->word) != EVENT_CLEAR &&
           atomic_exchange(&event->word, EVENT_CLEAR) == EVENT_SET;
}

static bool spin_until(const Event *event, int64_t deadline)
{
    do {
        for (int i = 0; i < 8; i++) {
            if (atomic_load_explicit(&event->word, memory_order_relaxed) == EVENT_SET)
                return true;
            machine_pause();
        }
    } while (os_monotonic_nanos() < deadline);
    return false;
}

static void adapt_spin(Event *event, int64_t waited)
{
    if (waited < SHORT_WAIT_NANOS && event->word == EVENT_SET && event_spinning_helps())
        event->spin_nanos = MIN(event->spin_nanos * 2 + LEAST_SPIN_NANOS, (uint32_t)MOST_SPIN_NANOS);
    else
        event->spin_nanos /= 4;
}

void event_await(Thread *thread, Event *event, int64_t nanos)
{
    thread_leave_java(thread, THREAD_BLOCKED);
    int64_t start = os_monotonic_nanos();
    int64_t spin = nanos == OS_FOREVER || nanos > event->spin_nanos ? event->spin_nanos : 0;
    if (spin == 0 || !spin_until(event, start + spin)) {
        uint32_t clear = EVENT_CLEAR;
        if (atomic_compare_exchange_strong(&event->word, &clear, EVENT_SLEEPING))
            os_futex_wait(&event->word, EVENT_SLEEPING, nanos == OS_FOREVER ? nanos : nanos - spin);
        adapt_spin(event, os_monotonic_nanos() - start);
    }
    event_take(event);
    thread_enter_java(thread);
}
