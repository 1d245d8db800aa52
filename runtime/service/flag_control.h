/* runtime/service/flag_control.h: changing a manageable flag while the VM runs. Any thread may call. */
#pragma once
#include "base/flags.h"

/* A boolean is true, false, 1 or 0. Returns NULL, or why nothing changed, which the caller frees. */
char *flag_control_change(const char *name, const char *value, FlagOrigin origin);
