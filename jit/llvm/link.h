/* jit/llvm/link.h: making code of an image, whether LLVM has just made that or the AOT cache has kept it. */
#pragma once
#include "jit/llvm/image.h"
#include "jit/llvm/symbols.h"
#include "jit/lower/backend.h"

/* Copies the image into the code cache, before its table of objects, and describes it by the graph. */
Product link_image(Graph *graph, const CodeImage *image, LinkSymbols *symbols);

/* Each machine's folder defines this. It writes the check of the stack so that it runs on into `function`,
 * in at most IMAGE_TEXT_OFFSET bytes, and returns its start. */
uint8_t *link_put_stack_check(uint8_t *function, uint32_t frame_size, uint32_t stagger);
