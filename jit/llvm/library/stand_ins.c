/* Functions that Kiln's LLVM calls in place of others. Nothing outside that library sees them. */
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

[[noreturn]] void llvm_omitted(void);
int register_destructor(void (*destructor)(void *), void *object, void *library) __asm__("__cxa_atexit");

extern const ElfW(Ehdr) library_start __asm__("__ehdr_start"); /* the linker defines it */

void llvm_omitted(void)
{
    fputs("Kiln: LLVM has called a part of itself that jit/llvm/library/link leaves out\n", stderr);
    abort();
}

/* Any thread of the process may call exit() at any time, and a compilation can be neither cancelled nor, as
 * it may take seconds, awaited. So LLVM's static objects are never destroyed, and it runs on until the end.
 */
int register_destructor(void (*)(void *), void *, void *)
{
    return 0;
}

/* The C++ runtime's unwinder asks this for a frame's tables, and glibc has it only since 2.35. No exception
 * is caught outside this library, so no other needs to be found. */
int _dl_find_object(void *address, struct dl_find_object *result)
{
    char *start = (char *)&library_start;
    *result = (struct dl_find_object){.dlfo_map_start = start};
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(start + library_start.e_phoff);
    for (const ElfW(Phdr) *segment = segments; segment < segments + library_start.e_phnum; segment++) {
        if (segment->p_type == PT_LOAD) /* they ascend */
            result->dlfo_map_end = start + segment->p_vaddr + segment->p_memsz;
        else if (segment->p_type == PT_GNU_EH_FRAME)
            result->dlfo_eh_frame = start + segment->p_vaddr;
    }
    return address >= result->dlfo_map_start && address < result->dlfo_map_end ? 0 : -1;
}
