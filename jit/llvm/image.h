/* jit/llvm/image.h: LLVM's code for one method before it is linked, which is the form that the AOT cache
 * keeps. It holds no address. Nothing here needs LLVM or a running VM.
 *
 *   | room for the check of the stack | instructions | constants |
 *
 * (1) Every offset lies within the bytes, and so does all that a relocation writes.
 */
#pragma once
#include "runtime/aot/stream.h"
#include "runtime/code/site.h"

enum { IMAGE_TEXT_OFFSET = 32 };

typedef enum RelocationKind : uint8_t {
    RELOCATE_RELATIVE_32,
    RELOCATE_UNSIGNED_32,
    RELOCATE_SIGNED_32,
    RELOCATE_64,
    RELOCATION_KIND_COUNT
} RelocationKind;

typedef struct Relocation {
    RelocationKind kind;
    uint32_t offset;
    uint32_t symbol; /* see symbols.h */
    int64_t addend;
} Relocation;

typedef VECTOR(Location) LocationList;

/* What LLVM has decided about a Site. The graph supplies the rest. */
typedef struct ImageSite {
    uint32_t node; /* its place among the graph's nodes that have a frame state */
    uint32_t return_offset, landing_offset;
    LocationList values; /* of that node's backend_site_values */
    LocationList roots;
} ImageSite;

typedef struct CodeImage {
    const uint8_t *bytes;
    uint32_t size;
    uint32_t start; /* of the function */
    uint32_t frame_size;
    VECTOR(Relocation) relocations;
    VECTOR(ImageSite) sites;
    VECTOR(FaultSite) faults;
} CodeImage;

void image_write(AotWriter *writer, const CodeImage *image);

/* The reader has failed if it holds no sound image. The result points into its bytes, and into the arena. */
CodeImage image_read(AotReader *reader, Arena *arena);
