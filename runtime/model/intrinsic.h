/* runtime/model/intrinsic.h: finding the rows of intrinsic_table.h for a class. */
#pragma once
#include "runtime/model/method.h"

/* Comes before any class is defined. */
void intrinsic_start(void);

/* Gives the methods of a new class of the boot loader their Intrinsic. */
void intrinsic_assign(Class *class);
