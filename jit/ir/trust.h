/* jit/ir/trust.h: what the code knows of the value in a field that it trusts: see compilation_trusts_final.
 */
#pragma once
#include "jit/ir/compilation.h"

/* The constant that a field of an IR_OBJECT holds now, or NULL if privacy.h withholds it. The thread is
 * running. */
Node *trust_read_field(Compilation *compilation, const Node *object, const Field *field);

/* The constant for a load, with a trusted alias, whose object has turned out to be an IR_OBJECT; or NULL. */
Node *trust_fold_load(Compilation *compilation, const Node *object, IrAccess access);

/* Tells a new load of a reference what the field's constructors store there, if that is known. */
void trust_describe_load(Compilation *compilation, const Field *field, Node *load);
