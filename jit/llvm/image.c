#include "jit/llvm/image.h"

/* A location's first byte has its kind, above these. */
enum { IS_REFERENCE = 1, IS_NARROW = 2, KIND_SHIFT = 2 };

static void write_locations(AotWriter *writer, LocationList locations)
{
    aot_write_number(writer, locations.count);
    VECTOR_EACH (location, locations) {
        aot_write_byte(writer,
                       (uint8_t)(location->kind << KIND_SHIFT | location->is_reference * IS_REFERENCE |
                                 location->is_narrow * IS_NARROW));
        aot_write_signed(writer, location->value);
    }
}

void image_write(AotWriter *writer, const CodeImage *image)
{
    aot_write_number(writer, image->size);
    aot_write_bytes(writer, image->bytes, image->size);
    aot_write_number(writer, image->start);
    aot_write_number(writer, image->frame_size);
    aot_write_number(writer, image->relocations.count);
    VECTOR_EACH (relocation, image->relocations) {
        aot_write_number(writer, relocation->kind);
        aot_write_number(writer, relocation->offset);
        aot_write_number(writer, relocation->symbol);
        aot_write_signed(writer, relocation->addend);
    }
    aot_write_number(writer, image->sites.count);
    VECTOR_EACH (site, image->sites) {
        aot_write_number(writer, site->node);
        aot_write_number(writer, site->return_offset);
        aot_write_number(writer, site->landing_offset);
        write_locations(writer, site->values);
        write_locations(writer, site->roots);
    }
    aot_write_number(writer, image->faults.count);
    VECTOR_EACH (fault, image->faults) {
        aot_write_number(writer, fault->fault_offset);
        aot_write_number(writer, fault->handler_offset);
    }
}

/* Makes room in `list` for the count that comes next, of items that take at least `least_size` bytes. */
#define READ_LIST(list, least_size)                     \
    ((list).count = aot_read_count(reader, least_size), \
     (list).at = ARENA_ARRAY(arena, typeof(*(list).at), (list).count))

static LocationList read_locations(AotReader *reader, Arena *arena)
{
    LocationList locations = {};
    READ_LIST(locations, 2);
    VECTOR_EACH (location, locations) {
        uint32_t head = aot_read_index(reader, (LOCATION_CONSTANT + 1) << KIND_SHIFT);
        *location =
            (Location){head >> KIND_SHIFT, head & IS_REFERENCE, head & IS_NARROW, aot_read_signed(reader)};
    }
    return locations;
}

static void read_relocation(AotReader *reader, uint32_t size, Relocation *relocation)
{
    relocation->kind = (RelocationKind)aot_read_index(reader, RELOCATION_KIND_COUNT);
    relocation->offset = aot_read_index(reader, size);
    relocation->symbol = aot_read_index(reader, UINT32_MAX);
    relocation->addend = aot_read_signed(reader);
    if (size - relocation->offset < (relocation->kind == RELOCATE_64 ? sizeof(int64_t) : sizeof(int32_t)))
        aot_reader_fail(reader);
}

CodeImage image_read(AotReader *reader, Arena *arena)
{
    CodeImage image = {.size = aot_read_count(reader, 1)};
    image.bytes = aot_read_bytes(reader, image.size);
    image.start = aot_read_index(reader, image.size);
    if (image.start < IMAGE_TEXT_OFFSET)
        aot_reader_fail(reader);
    image.frame_size = aot_read_index(reader, INT32_MAX);
    READ_LIST(image.relocations, 4);
    VECTOR_EACH (relocation, image.relocations)
        read_relocation(reader, image.size, relocation);
    READ_LIST(image.sites, 5);
    VECTOR_EACH (site, image.sites) {
        site->node = aot_read_index(reader, UINT32_MAX);
        site->return_offset = aot_read_index(reader, image.size + 1); /* a call may come last */
        site->landing_offset = aot_read_index(reader, image.size);
        site->values = read_locations(reader, arena);
        site->roots = read_locations(reader, arena);
    }
    READ_LIST(image.faults, 2);
    VECTOR_EACH (fault, image.faults) {
        fault->fault_offset = aot_read_index(reader, image.size);
        fault->handler_offset = aot_read_index(reader, image.size);
    }
    return image;
}
