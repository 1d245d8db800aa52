/* runtime/model/module.h: run-time packages and modules (JVMS 5.3.6). Both live as long as their loader. Any
 * thread may call. Nothing here throws or reaches a safepoint. */
#pragma once
#include "base/map.h"
#include "runtime/model/handle.h"

struct Module {
    Loader *loader;
    const Symbol *name;   /* NULL for an unnamed module */
    const char *version;  /* or NULL */
    const char *location; /* or NULL */
    Handle object;        /* see module_object */
    Module *next;
    bool is_open;
    _Atomic bool reads_all_unnamed;
    _Atomic bool is_target; /* some `reads` or `targets` holds it */
    Map reads;              /* a set of Module, under the lock in module.c */
};

struct Package {
    const Symbol *name; /* java/lang; empty for the unnamed package */
    Module *module;
    _Atomic bool is_exported;
    _Atomic bool is_exported_to_unnamed;
    _Atomic(const char *) source; /* of the boot loader's: where its first class came from, or NULL */
    _Atomic(Class *) precedent;   /* private to link/class_path.c */
    Map targets;                  /* like Module.reads */
};

/* It exists from the start. Its object is null until the library has defined it. */
extern Module module_java_base;

/* Until then, every class of the boot loader is in java.base. */
static inline bool module_system_has_started(void)
{
    return __atomic_load_n(&module_java_base.object.root, __ATOMIC_SEQ_CST);
}

/* The java.lang.Module. The caller is running. */
Object *module_object(const Module *module);
Module *module_of_object(const Object *object);

/* NULL if `loader` has no such package yet. */
Package *module_find_package(const Loader *loader, const Symbol *name);
/* The package of that name in `module`'s loader, which is put in `module` if it is new. */
Package *module_add_package(Module *module, const Symbol *name);
/* The package that a class of that name belongs to in `loader`. The first gives NULL if there is none yet. */
Package *module_find_package_of_class(const Loader *loader, const char *class_name);
Package *module_package_of_class(Loader *loader, const char *class_name);

void module_add_read(Module *from, Module *to);
void module_add_export(Package *package, Module *to);

bool module_reads(const Module *from, const Module *to);
bool module_package_is_exported_to(const Package *package, const Module *to);

/* Takes the modules for which `is_dead` holds out of `loader`'s reads and exports. */
void module_forget_dead(Loader *loader, bool (*is_dead)(const Module *module));
/* Releases what a doomed `loader`'s modules and packages hold outside its metaspace. */
void module_release_all(Loader *loader);
