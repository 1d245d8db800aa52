#include "runtime/jni/critical.h"

#include "gc/heap.h"
#include "runtime/jni/check.h"

static void *begin_loan(Thread *thread, void *elements, Object *pinned)
{
    VECTOR_PUSH(thread->critical_loans, (CriticalLoan){elements, pinned});
    thread->critical_depth++;
    return elements;
}

void *critical_lend_elements(Thread *thread, Object *array)
{
    heap_pin(array);
    return begin_loan(thread, ARRAY_ELEMENTS(char, array), array);
}

void *critical_lend_copy(Thread *thread, void *copy)
{
    return copy ? begin_loan(thread, copy, NULL) : NULL;
}

static void end_loan(Thread *thread, CriticalLoan *loan)
{
    if (loan->pinned)
        heap_unpin(loan->pinned);
    else
        check_take_back(thread, loan->elements);
    *loan = VECTOR_LAST(thread->critical_loans);
    thread->critical_loans.count--;
}

void critical_release(Thread *thread, const void *elements)
{
    if (thread->critical_depth > 1) {
        thread->critical_depth--;
        for (uint32_t i = thread->critical_loans.count; i-- > 0;)
            if (thread->critical_loans.at[i].elements == elements) {
                end_loan(thread, &thread->critical_loans.at[i]);
                break;
            }
        return;
    }
    thread->critical_depth = 0;
    while (thread->critical_loans.count)
        end_loan(thread, &VECTOR_LAST(thread->critical_loans));
}
