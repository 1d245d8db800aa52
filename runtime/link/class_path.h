/* runtime/link/class_path.h: a shortcut for the application's loader.
 *
 * To get a class from the class path, the library makes a URL, streams, an inflater and a code source, and
 * checks the class's package. In a young program that Java takes longer than all that the VM then does with
 * the class. So the loader's calls of the one method that does it are linked to a stand-in. The loader still
 * takes its lock and asks its parent first, and the library still opens the jars.
 *
 * (1) The stand-in defines a class only after a *precedent*: one of the same package that the library has
 *     defined from the same jar or folder. For that the library has made the Package and the protection
 *     domain, and checked sealing and signers. It would come to the same results again.
 * (2) It searches the library's own list of what is open, in order, and gives up at whatever is unusual.
 * (3) It reports no error. The library's method runs instead, and fails with its own frames in the trace.
 * (4) It does nothing while a security manager, an agent or Flight Recorder could see the difference.
 */
#pragma once
#include "runtime/model/method.h"

/* What a call that has resolved to `method` is linked to: as a rule, `method`. Never reaches a safepoint. */
Method *class_path_stand_in_for(Method *method);
