#include "jit/llvm/link.h"

static bool relocate(uint8_t *start, const Relocation *relocation, const LinkSymbols *symbols)
{
    if (relocation->symbol >= symbols->list.count)
        return false;
    uint8_t *place = start + relocation->offset;
    uint64_t value = symbols->list.at[relocation->symbol].value + (uint64_t)relocation->addend;
    if (relocation->kind == RELOCATE_64) {
        memcpy(place, &value, sizeof value);
        return true;
    }
    if (relocation->kind == RELOCATE_RELATIVE_32)
        value -= (uintptr_t)place;
    uint32_t narrow = (uint32_t)value;
    memcpy(place, &narrow, sizeof narrow);
    return value == (relocation->kind == RELOCATE_UNSIGNED_32 ? narrow : (uint64_t)(int32_t)narrow);
}

/* False if the image does not fit the graph. */
static bool describe_sites(Graph *graph, const CodeImage *image, CodeContents *contents)
{
    NodeList nodes = {0};
    EACH_BLOCK (block, graph)
        EACH_NODE (node, block)
            if (node->state)
                ARENA_PUSH(graph->arena, nodes, node);
    contents->sites = ARENA_ARRAY(graph->arena, Site, image->sites.count);
    VECTOR_EACH (made, image->sites) {
        if (made->node >= nodes.count)
            return false;
        NodeList values = backend_site_values(graph, nodes.at[made->node]);
        if (values.count != made->values.count)
            return false;
        Site *site = &contents->sites[contents->site_count++];
        *site = backend_describe_site(graph, nodes.at[made->node], values, made->values.at);
        site->return_offset = made->return_offset;
        site->landing_offset = made->landing_offset;
        site->roots = made->roots.at;
        site->root_count = made->roots.count;
    }
    return true;
}

Product link_image(Graph *graph, const CodeImage *image, LinkSymbols *symbols)
{
    Compilation *compilation = graph->compilation;
    CodeContents contents = {.entry_offset = image->start,
                             .objects_offset = (uint32_t)align_up(image->size, sizeof(Object *)),
                             .faults = image->faults.at,
                             .fault_count = image->faults.count};
    Code *code = compilation_new_code(compilation, contents.objects_offset + compilation->objects.count *
                                                                                 (uint32_t)sizeof(Object *));
    if (!code)
        return (Product){0};
    memcpy(code->start, image->bytes, image->size);
    if (compilation->osr_bci == NOT_OSR)
        contents.entry_offset = (uint32_t)(link_put_stack_check(code->start + image->start, image->frame_size,
                                                                backend_entry_stagger(compilation)) -
                                           code->start);

    symbols->list.at[SYMBOL_OF_CODE].value = (uintptr_t)code->start;
    symbols->list.at[SYMBOL_OF_OBJECTS].value = (uintptr_t)code->start + contents.objects_offset;
    bool is_linked = describe_sites(graph, image, &contents);
    VECTOR_EACH (relocation, image->relocations)
        is_linked &= relocate(code->start, relocation, symbols);
    if (is_linked)
        return (Product){code, contents};
    code_discard(code);
    compilation->failure = "LLVM's code cannot be linked";
    return (Product){0};
}
