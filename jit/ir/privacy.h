/* jit/ir/privacy.h: keeps the program's data out of the machine code in the AOT cache.
 *
 * The compiler folds what it finds in constant objects and static fields, which may be a key or a password.
 * So whatever makes a constant from the heap's contents asks here first. Only a compilation that has a
 * transcript is ever refused. What may be folded freely is *public*:
 *
 * - a number or a text that stands in the class file of a method that the compilation has parsed;
 * - a number below 256 in magnitude, a power of two or one less, or an array's length, which tell no more
 *   than a profile's counts do;
 * - a number below 65,536 in a static field of the class library, such as an offset.
 */
#pragma once
#include "jit/ir/compilation.h"

/* Whether the value of `field` may be folded. Some that are not public may, because they are worth too much
 * to the optimiser; the code is then not kept. */
bool privacy_admits_number(Compilation *compilation, const Field *field, int64_t bits);

/* Whether the bytes of a string's array may. The thread is running. */
bool privacy_admits_text(const Compilation *compilation, const Object *array);

/* For data that is folded without asking: the code is not kept. */
void privacy_note_data(Compilation *compilation);
