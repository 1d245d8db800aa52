/* runtime/link/load.h: finding classes by name (JVMS 5.3). What these return is loaded, and no more.
 *
 * Names have slashes, and an array's is its descriptor. The caller keeps `loader` alive, and `loader` then
 * keeps the result alive.
 */
#pragma once
#include "runtime/model/loader.h"
#include "runtime/thread/thread.h"

/* Opens the boot loader's sources, loads Object, Class, String and the primitives, and gives them mirrors.
 * Runs no Java. After metaspace_start, the heap, the stubs and the main Thread. */
void load_start(Thread *thread);

/* A class that is not found is a NoClassDefFoundError, caused by the loader's ClassNotFoundException. */
Class *load_class(Thread *thread, Loader *loader, const Symbol *name);
Class *load_class_named(Thread *thread, Loader *loader, const char *name);

/* As `from`'s code would find it: the security manager, if any, checks its access to the package. */
Class *load_class_from(Thread *thread, const Class *from, const Symbol *name);
Class *load_class_in_domain(Thread *thread, Loader *loader, const Symbol *name, Handle protection_domain);

/* That check alone, for a class that is loaded. */
bool load_check_package_access(Thread *thread, Loader *loader, Class *class, Handle protection_domain);

/* Passes on what the loader threw. NULL with no exception if it merely found nothing. */
Class *load_class_or_null(Thread *thread, Loader *loader, const Symbol *name);

/* The class, primitive or void that the field descriptor, or "V", at `descriptor` starts with. */
Class *load_descriptor_class(Thread *thread, const Class *from, const char *descriptor);

/* Throws IllegalArgumentException for void, and for more than 255 dimensions. */
Class *load_array_class(Thread *thread, Class *component);

/* Loaded and initialised. */
Class *load_boot_class(Thread *thread, const char *name);

/* The VM serialises its dealings with a loader that is not parallel capable. If this returns true it has
 * taken the loader's monitor, which lock_exit_newest gives up. Never throws. */
bool load_lock_loader(Thread *thread, const Loader *loader);
