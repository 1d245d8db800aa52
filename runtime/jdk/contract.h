/* runtime/jdk/contract.h: -XX:+VerifyClassLibrary, which checks all that the VM assumes of the library at
 * once. Without it, a row of known_table.h is checked only when its class loads. */
#pragma once
#include "runtime/thread/thread.h"

/* Loads the class of every row and builtin, and initialises none. Ends the start if a required row does not
 * bind, and prints a line for any other that does not. False on an exception. After the module system has
 * started. */
bool contract_verify(Thread *thread);
