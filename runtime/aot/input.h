/* runtime/aot/input.h: the cache that a run uses. Private to this room; cache.h has the rest. */
#pragma once
#include "runtime/aot/file.h"

/* Returns NULL, or why the file is passed over, which the caller frees. Once it has succeeded it is not
 * called again. */
char *aot_input_open(const char *path, const AotOrigin *here);

/* Tells the user of something that is lost; if `is_quiet`, only under -Xlog:aot. */
void aot_input_complain(const char *line, bool is_quiet);
/* Whether it is quiet about sections that are passed over. For start-up only. */
void aot_input_keep_quiet(bool is_quiet);

/* Reads every entry, and passes over the sections that are damaged. */
void aot_input_check_all(void);

/* Why a section was passed over, or NULL if none was. */
const char *aot_input_loss(void);

/* Adds copies in `arena` of the entries that are worth another run. */
void aot_input_carry_over(AotSection section, Arena *arena, AotEntries *entries);

/* Logs how many entries of each section were found. */
void aot_input_report(void);
