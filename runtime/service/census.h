/* runtime/service/census.h: tables of what the heap and the metaspace hold. Nothing here throws. */
#pragma once
#include "runtime/thread/thread.h"

#include <stdio.h>

/* The sizes of both, as GC.heap_info prints them. Never reaches a safepoint. */
void census_write_summary(FILE *out);

/* Instances and bytes by class, as jmap -histo prints them. */
void census_write_objects(Thread *thread, FILE *out, bool collects_first);

/* Classes and metadata by loader, as jmap -clstats prints them. Stops the world, so `out` must not block. */
void census_write_loaders(Thread *thread, FILE *out);

/* A line for each class, and with `members` one for each field and method. It stops the world too. */
void census_write_classes(Thread *thread, FILE *out, bool members);
