/* jit/llvm/object_file.h: reading the ELF object that LLVM made of one method. */
#pragma once
#include "jit/llvm/image.h"
#include "jit/llvm/translator.h"

/* The sections that describe the code. Any may be NULL. */
typedef struct Tables {
    const uint8_t *stack_maps;
    const uint8_t *fault_maps;
    const uint8_t *landing_pads;
    const uint8_t *lines;
} Tables;

/* Fills in the image's bytes, start and relocations. Returns false if the object needs what Kiln does not
 * supply. Each machine's folder defines this function. */
bool object_file_read(Arena *arena, const uint8_t *file, CodeImage *image, Tables *tables);

/* In tables.c. Fills in the rest. */
void object_file_read_tables(const Translator *t, Tables tables, CodeImage *image);

/* In line_table.c. Adds landmarks to the sites. The function starts `start` bytes into the code. */
void object_file_read_lines(const Translator *t, const uint8_t *lines, uint32_t start,
                            CodeContents *contents);
