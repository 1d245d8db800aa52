#include "jit/llvm/cancel.h"

#include "base/os.h"
#include "base/text.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <unistd.h>

#define OPERATOR_NEW "_Znwm"

/* How long cancel_all waits. The wait needs a limit, because a thread never leaves LLVM if it is blocked on a
 * lock that another held as it jumped out. */
#define PATIENCE_NANOS (5 * NANOS_PER_SECOND)

int register_destructor(void (*destructor)(void *), void *object, void *library) __asm__("__cxa_atexit");

static _Thread_local jmp_buf *way_out; /* NULL outside cancel_run */
static _Atomic uint32_t threads_inside;
static _Atomic bool is_cancelled;
static _Atomic pid_t vm_process;
static void *(*operator_new)(size_t size);

bool cancel_run(void (*work)(void *context), void *context)
{
    jmp_buf here;
    volatile bool has_finished = false;
    /* Either cancel_all sees this count, or this thread sees its flag. */
    threads_inside++;
    if (!is_cancelled && setjmp(here) == 0) {
        way_out = &here;
        work(context);
        has_finished = true;
    }
    way_out = NULL;
    threads_inside--;
    if (is_cancelled)
        os_futex_wake(&threads_inside, INT_MAX);
    return has_finished;
}

void cancel_all(void)
{
    is_cancelled = true;
    /* A child of fork has the count, but not the threads. */
    if (vm_process && vm_process != getpid())
        return;
    int64_t deadline = os_monotonic_nanos() + PATIENCE_NANOS, left = PATIENCE_NANOS;
    uint32_t own = way_out != NULL; /* LLVM itself calls exit() at some errors */
    for (uint32_t count; (count = threads_inside) > own && left > 0; left = deadline - os_monotonic_nanos())
        os_futex_wait(&threads_inside, count, left);
}

static void leave_if_cancelled(void)
{
    if (UNLIKELY(atomic_load_explicit(&is_cancelled, memory_order_relaxed)) && way_out)
        longjmp(*way_out, 1);
}

/* Other code in the process may use the same library, so both stand-ins act only on Kiln's threads. */
static void *allocate_unless_cancelled(size_t size)
{
    leave_if_cancelled();
    return operator_new(size);
}

/* exit() runs the newest handler first. So an object that LLVM constructs on first use would be destroyed
 * before cancel_all runs, and is better never destroyed. */
static int register_unless_compiling(void (*destructor)(void *), void *object, void *library)
{
    return way_out ? 0 : register_destructor(destructor, object, library);
}

/* glibc has relocated the addresses in a library's dynamic section. */
static uintptr_t dynamic_entry(const struct link_map *library, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = library->l_ld;
    while (entry->d_tag != tag && entry->d_tag != DT_NULL)
        entry++;
    return entry->d_un.d_val;
}

/* Changes the slot through which the library calls a function of another. */
static void redirect_import(const struct link_map *library, const char *name, void *replacement)
{
    const ElfW(Sym) *symbols = (const ElfW(Sym) *)dynamic_entry(library, DT_SYMTAB);
    const char *names = (const char *)dynamic_entry(library, DT_STRTAB);
    const ElfW(Rela) *imports = (const ElfW(Rela) *)dynamic_entry(library, DT_JMPREL);
    size_t count = dynamic_entry(library, DT_PLTRELSZ) / sizeof *imports;
    for (const ElfW(Rela) *import = imports; import < imports + count; import++) {
        uintptr_t slot = library->l_addr + import->r_offset;
        if (text_equals(names + symbols[ELF64_R_SYM(import->r_info)].st_name, name) &&
            mprotect((void *)align_down(slot, OS_PAGE_SIZE), OS_PAGE_SIZE, PROT_READ | PROT_WRITE) == 0)
            atomic_store((void *_Atomic *)slot, replacement);
    }
}

void *cancel_load_library(const char *name, int mode)
{
    vm_process = getpid();
    (void)atexit(cancel_all); /* for an exit that comes while the library is loading */
    void *library = dlopen(name, mode);
    struct link_map *map;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) != 0)
        return NULL;
    (void)atexit(cancel_all); /* to run before the destructors that loading has registered */
    operator_new = dlsym(RTLD_DEFAULT, OPERATOR_NEW) ?: dlsym(library, OPERATOR_NEW);
    redirect_import(map, OPERATOR_NEW, (void *)allocate_unless_cancelled);
    redirect_import(map, "__cxa_atexit", (void *)register_unless_compiling);
    leave_if_cancelled();
    return library;
}
