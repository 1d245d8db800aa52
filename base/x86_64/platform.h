/* base/x86_64/platform.h: Linux on x86-64. */
#pragma once

/* As the JDK's os.arch has it. */
#define MACHINE_NAME "amd64"
/* Debian keeps libraries in folders of this name. */
#define MACHINE_MULTIARCH "x86_64-linux-gnu"

enum { MACHINE_PAGE_SIZE = 4096 };
