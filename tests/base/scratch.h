/* tests/base/scratch.h: files for a test. */
#pragma once

/* Moves the process into a new, empty folder, which is removed when the process exits. */
void scratch_enter(void);

/* Makes the folders on the way too. */
void scratch_write(const char *path, const char *text);
