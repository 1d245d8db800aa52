#include "runtime/thread/thread.h"

#include "runtime/thread/upcalls.h"

Upcalls upcalls;

static void visit_range(RootVisitor *visitor, Object **from, Object **to)
{
    for (Object **root = from; root != to; root++)
        root_visit(visitor, root);
}

void thread_visit_roots(Thread *thread, RootVisitor *visitor)
{
    root_visit(visitor, &thread->exception);
    root_visit(visitor, &thread->object);
    root_visit(visitor, &thread->stop_exception);
    root_visit(visitor, &thread->awaited);
    visit_range(visitor, thread->handles.base, thread->handles.top);
    visit_range(visitor, thread->locks.base, thread->locks.top);
    VECTOR_EACH (hold, thread->jni_holds)
        root_visit(visitor, hold);
}
