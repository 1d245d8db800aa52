/* runtime/invoke/conversion.h: how a lambda adapts its arguments and result, as LambdaMetafactory
 * specifies. */
#pragma once
#include "runtime/invoke/shortcut.h"

/* Whether a `from` can be made a `to`; neither is void. A strict conversion never needs a cast. */
bool conversion_exists(const Class *from, const Class *to, bool is_strict);

/* Box a primitive on top of the stack, and unbox what is known to be an instance of `box`. */
void conversion_emit_boxing(ClassWriter *writer, BasicType primitive);
void conversion_emit_unboxing(ClassWriter *writer, const char *box, BasicType primitive);

/* Converts the value on top of the stack. */
void conversion_emit(ClassWriter *writer, const Class *from, const Class *to);
