/* runtime/invoke/invoke.h: links the constants and calls that java.lang.invoke gives their meaning. */
#pragma once

/* Fills in resolve.h's dynamic_linker. Comes before any Java runs. */
void invoke_start(void);
