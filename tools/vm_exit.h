/* tools/vm_exit.h: how the VM ends. It spans the runtime and the compiler, and so lies above both. */
#pragma once
#include "runtime/model/types.h"

/* Before the VM boots, since Java may exit from its first moment. `host_exit` is what a program that embeds
 * the VM wants called in place of exit(), or NULL. */
void vm_exit_prepare(void (*host_exit)(int status));

/* hooks.destroy_vm. */
void vm_exit_destroy(Thread *thread);
