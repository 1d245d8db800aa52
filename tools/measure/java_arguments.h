/* tools/measure/java_arguments.h: the shape of a java command line. */
#pragma once
#include <stddef.h>

/* How many of the NULL-terminated arguments come before the main class, jar, module or source file. Options
 * put there override the user's own, and are never taken for the program's arguments. */
size_t java_arguments_option_count(char *const *arguments);
