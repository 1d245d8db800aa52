/* runtime/model/intrinsic.h: binding the rows of intrinsic_table.h to the library's methods.
 *
 * An intrinsic does what Kiln believes its method to do. So a row binds only where that belief is known to
 * hold, and any other method runs as the bytecode that it is.
 */
#pragma once
#include "runtime/model/method.h"

/* Comes before any class is defined. */
void intrinsic_start(void);

/* Gives the methods of a new class of the boot loader their Intrinsic. */
void intrinsic_assign(Class *class);

/* Whether the intrinsic only marks its method, and so holds for any code that the method has. */
bool intrinsic_is_role(Intrinsic intrinsic);

extern _Atomic bool intrinsic_bound_rows[INTRINSIC_COUNT];

/* Whether the row has bound to a method. An intrinsic that also does the work of a callee in another class
 * asks this of the callee's row, since that class may have been patched. */
static inline bool intrinsic_is_bound(Intrinsic intrinsic)
{
    return atomic_load_explicit(&intrinsic_bound_rows[intrinsic], memory_order_relaxed);
}

/* For a method that has been redefined. */
static inline void intrinsic_unbind(Intrinsic intrinsic)
{
    intrinsic_bound_rows[intrinsic] = false;
}
