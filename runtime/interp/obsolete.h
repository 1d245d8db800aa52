/* runtime/interp/obsolete.h: keeping interpreted calls out of methods that a redefinition has replaced. */
#pragma once
#include "runtime/model/method.h"

/* hooks.interpreter.retire_methods. */
void obsolete_retire_methods(Method *const *methods, size_t count);
