/* Stands in for tools/hooks.c in programs that have no VM. They may stop the world, but call nothing else
 * upward. */
#include "runtime/thread/hooks.h"

static void run_no_tasks(void)
{
}

const Hooks hooks = {.run_safepoint_tasks = run_no_tasks};
