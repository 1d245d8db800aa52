#include "jit/llvm/llvm_api.h"

#include "base/os.h"
#include "jit/llvm/cancel.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

LlvmApi llvm_api;

static struct dl_find_object mapping;

const char *llvm_api_load(void)
{
    void *library = cancel_load_library(KILN_LLVM_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return dlerror();
#define X(name)                                                                 \
    if (!(llvm_api.name = (typeof(llvm_api.name))dlsym(library, "LLVM" #name))) \
        return dlerror();
    LLVM_FUNCTIONS(X)
#undef X
    _dl_find_object((void *)llvm_api.ContextCreate, &mapping);
    return NULL;
}

static int drop_clean_pages(struct dl_phdr_info *object, size_t, void *)
{
    if (object->dlpi_addr != mapping.dlfo_link_map->l_addr)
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
    if (mapping.dlfo_link_map)
        dl_iterate_phdr(drop_clean_pages, NULL);
}
