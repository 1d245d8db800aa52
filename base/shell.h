/* base/shell.h: the commands of options such as -XX:OnError. */
#pragma once

/* Runs each line of `commands` in /bin/sh and waits for it, saying so on standard output. It divides the text
 * in place and leaves the C heap alone, so that it works after a crash. */
void shell_run_lines(char *commands);
