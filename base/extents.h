/* base/extents.h: the free parts of a range of numbers, such as addresses or ids. Not thread-safe; {0} has
 * none.
 *
 * Neighbours coalesce, and taking is lowest first, which keeps what is in use dense. Each operation takes
 * time in the logarithm of the number of extents.
 */
#pragma once
#include "base/basics.h"

typedef struct Extents {
    struct Extent *root;
} Extents;

#define EXTENTS_NO_ROOM SIZE_MAX

/* Takes the lowest `length` consecutive free numbers, and returns the first, or EXTENTS_NO_ROOM. */
size_t extents_take(Extents *extents, size_t length);

/* Makes [start, start + length) free. None of it is, and `length` is not zero. */
void extents_give(Extents *extents, size_t start, size_t length);

/* Visits each free [start, end), lowest first. */
void extents_each(const Extents *extents, void (*visit)(size_t start, size_t end, void *context),
                  void *context);
