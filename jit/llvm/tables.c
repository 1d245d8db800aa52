/* Reads LLVM's stack maps (format 3), fault maps and table of landing pads into an image. */
#include "jit/llvm/object_file.h"

#include <string.h>

typedef struct MapHeader {
    uint8_t version, reserved[3];
    uint32_t function_count, constant_count, record_count;
    uint64_t address, frame_size, function_record_count; /* of the one function */
    int64_t constants[];
} MapHeader;

typedef struct MapLocation {
    uint8_t kind, reserved;
    uint16_t size, dwarf_register, padding;
    int32_t offset;
} MapLocation;

/* The locations are the convention, flags and a count, and then that many deopt operands. */
typedef struct MapRecord {
    uint64_t id;
    uint32_t return_offset;
    uint16_t flags, location_count;
    MapLocation locations[];
} MapRecord;

enum { IN_REGISTER = 1, AN_ADDRESS = 2, IN_MEMORY = 3, SMALL_CONSTANT = 4, LARGE_CONSTANT = 5 };
enum { FIRST_DEOPT_LOCATION = 3 };

static Location read_location(const MapHeader *header, const MapLocation *location)
{
    switch (location->kind) {
    case IN_REGISTER: return (Location){.kind = LOCATION_REGISTER, .value = location->dwarf_register};
    case SMALL_CONSTANT: return (Location){.kind = LOCATION_CONSTANT, .value = location->offset};
    case LARGE_CONSTANT:
        return (Location){.kind = LOCATION_CONSTANT, .value = header->constants[location->offset]};
    default:
        REQUIRE(location->dwarf_register == DWARF_FRAME_POINTER ||
                location->dwarf_register == DWARF_STACK_POINTER);
        return (Location){.kind = location->dwarf_register == DWARF_FRAME_POINTER ? LOCATION_FRAME
                                                                                  : LOCATION_STACK,
                          .value = location->offset};
    }
}

static Location slot_location(const Translator *t, Location slots, const Node *reference)
{
    return (Location){slots.kind, true,
                      .value = slots.value + t->liveness.slots[reference->id] * (int64_t)sizeof(Object *)};
}

/* A value of 64 bits has a place of 32 only if narrow.c has left it to be decoded. */
static Location value_location(const MapHeader *header, const MapLocation *place, const Node *value)
{
    Location location = read_location(header, place);
    location.is_narrow = (value->type == IR_REF || value->type == IR_I64) && place->size == sizeof(uint32_t);
    return location;
}

static ImageSite read_site(const Translator *t, const MapHeader *header, const MapRecord *record)
{
    const Statepoint *statepoint = &t->statepoints.at[record->id];
    const MapLocation *next = &record->locations[FIRST_DEOPT_LOCATION];
    Location slots = {0};
    if (statepoint->has_slots) {
        REQUIRE(next->kind == AN_ADDRESS);
        slots = read_location(header, next++);
    }
    NodeList values = statepoint->values, roots = t->liveness.roots[statepoint->node->id];
    ImageSite site = {.node = statepoint->place};
    for (uint32_t i = 0; i < values.count; i++) {
        REQUIRE(!statepoint->operands[i] || next->kind != AN_ADDRESS);
        ARENA_PUSH(t->graph->arena, site.values,
                   statepoint->operands[i] ? value_location(header, next++, values.at[i])
                                           : slot_location(t, slots, values.at[i]));
    }
    REQUIRE(next == record->locations + record->location_count);
    VECTOR_EACH (root, roots)
        ARENA_PUSH(t->graph->arena, site.roots, slot_location(t, slots, *root));
    return site;
}

static uint32_t read_uleb(const uint8_t **bytes)
{
    uint32_t value = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*bytes)++;
        value |= (uint32_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80))
            return value;
    }
}

/* Returns 0 if the call that ends at `return_offset` has no pad. */
static uint32_t find_landing_pad(const uint8_t *table, uint32_t return_offset)
{
    static const uint8_t plain_header[] = {0xff, 0xff, 0x01}; /* no base, no types, ULEB128 */
    REQUIRE(table && memcmp(table, plain_header, sizeof plain_header) == 0);
    table += sizeof plain_header;
    uint32_t size = read_uleb(&table);
    for (const uint8_t *end = table + size; table < end; read_uleb(&table)) {
        uint32_t start = read_uleb(&table), length = read_uleb(&table), pad = read_uleb(&table);
        if (return_offset - 1 - start < length)
            return pad;
    }
    return 0;
}

static void read_sites(const Translator *t, Tables tables, CodeImage *image)
{
    const MapHeader *header = (const MapHeader *)tables.stack_maps;
    REQUIRE(header->version == 3 && header->function_count == 1);
    image->frame_size = (uint32_t)header->frame_size;
    const uint8_t *next = (const uint8_t *)(header->constants + header->constant_count);
    for (uint32_t i = 0; i < header->record_count; i++) {
        const MapRecord *record = (const MapRecord *)next;
        ImageSite site = read_site(t, header, record);
        site.return_offset = image->start + record->return_offset;
        const Node *after = t->statepoints.at[record->id].node->next;
        if (after && after->op == IR_CATCH) {
            uint32_t pad = find_landing_pad(tables.landing_pads, record->return_offset);
            REQUIRE(pad != 0);
            site.landing_offset = image->start + pad;
        }
        ARENA_PUSH(t->graph->arena, image->sites, site);
        next += align_up(sizeof *record + record->location_count * sizeof(MapLocation), 8);
        uint16_t live_out_count = ((const uint16_t *)next)[1];
        next += align_up(sizeof(uint32_t) * (1U + live_out_count), 8);
    }
}

static void read_faults(Arena *arena, const uint32_t *words, CodeImage *image)
{
    enum { COUNT_WORD = 4, FIRST_ENTRY = 6, ENTRY_WORDS = 3 }; /* kind, fault, handler */
    for (uint32_t i = 0; i < words[COUNT_WORD]; i++) {
        const uint32_t *entry = words + FIRST_ENTRY + (size_t)i * ENTRY_WORDS;
        ARENA_PUSH(arena, image->faults, (FaultSite){image->start + entry[1], image->start + entry[2]});
    }
}

void object_file_read_tables(const Translator *t, Tables tables, CodeImage *image)
{
    if (tables.stack_maps)
        read_sites(t, tables, image);
    if (tables.fault_maps)
        read_faults(t->graph->arena, (const uint32_t *)tables.fault_maps, image);
}
