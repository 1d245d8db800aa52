#include "jit/llvm/llvm_api.h"

#include "base/os.h"
#include "base/own_library.h"
#include "base/text.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

LlvmApi llvm_api;

static struct link_map *mapping;

const char *llvm_api_load(void)
{
    OWNED char *path = own_library_sibling(KILN_LLVM_LIBRARY);
    if (!path)
        return "libjvm.so cannot find its own folder";
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return dlerror();
#define X(name)                                                                 \
    if (!(llvm_api.name = (typeof(llvm_api.name))dlsym(library, "LLVM" #name))) \
        return dlerror();
    LLVM_FUNCTIONS(X)
#undef X
    return dlinfo(library, RTLD_DI_LINKMAP, (void *)&mapping) == 0 ? NULL : dlerror();
}

static int drop_clean_pages(struct dl_phdr_info *object, size_t, void *)
{
    if (object->dlpi_addr != mapping->l_addr)
        return 0;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum;
         segment++) {
        uintptr_t start = align_up(object->dlpi_addr + segment->p_vaddr, OS_PAGE_SIZE),
                  end = align_down(object->dlpi_addr + segment->p_vaddr + segment->p_filesz, OS_PAGE_SIZE);
        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) && start < end)
            madvise((void *)start, end - start, MADV_DONTNEED);
    }
    return 1;
}

void llvm_api_drop_pages(void)
{
    if (mapping)
        dl_iterate_phdr(drop_clean_pages, NULL);
}
