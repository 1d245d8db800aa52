/* tools/home.h: where Kiln's JDK folder is. A build and an installation both hold tools/ and jdk/ side by
 * side. */
#pragma once

/* The folder that serves as JAVA_HOME. If it has no launcher, says so and ends the process. */
const char *home_find(void);
