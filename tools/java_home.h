/* tools/java_home.h: finding the JDK that this libjvm.so serves. */
#pragma once

/* Its real path, which lasts as long as the process, or NULL. */
const char *java_home_find(void);
