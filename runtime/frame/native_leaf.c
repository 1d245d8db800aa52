#include "runtime/frame/native_leaf.h"

#include <link.h>

typedef struct LeafQuery {
    const uint8_t *function;
    LeafKind kind;
} LeafQuery;

/* The code is read in here because no library can be unmapped while dl_iterate_phdr runs. */
static int search_library(struct dl_phdr_info *library, size_t, void *context)
{
    LeafQuery *query = context;
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        const uint8_t *start = (const uint8_t *)(library->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_LOAD && (uintptr_t)query->function - (uintptr_t)start < segment->p_memsz) {
            if (segment->p_flags == (PF_R | PF_X))
                query->kind = native_leaf_kind_within(query->function, start, start + segment->p_memsz);
            return true;
        }
    }
    return false;
}

LeafKind native_leaf_kind(const void *function)
{
    LeafQuery query = {.function = function};
    dl_iterate_phdr(search_library, &query);
    return query.kind;
}
