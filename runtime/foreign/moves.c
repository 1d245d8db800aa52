#include "runtime/foreign/moves.h"

#include "classfile/descriptor.h"
#include "runtime/model/known.h"

#include MACHINE_HEADER(storage.h)

typedef struct Storage {
    int type;
    int index;
} Storage;

static Storage storage_at(const Object *storages, int32_t position)
{
    const Object *storage = ref_load(&ARRAY_ELEMENTS(HeapRef, storages)[position]);
    return (Storage){KNOWN_FIELD(int8_t, storage, VMStorage_type),
                     KNOWN_FIELD(int32_t, storage, VMStorage_indexOrOffset)};
}

static uint16_t place_of(Storage storage, bool is_result)
{
    /* In the order of the library's StubLocations. */
    static const uint16_t placeholders[] = {FOREIGN_TARGET_PLACE, FOREIGN_BUFFER_PLACE, FOREIGN_ERRNO_PLACE};
    unsigned index = (unsigned)storage.index;
    if (storage.type == STORAGE_INTEGER)
        return storage_integer_place(storage.index, is_result);
    if (storage.type == STORAGE_VECTOR && index < (is_result ? FOREIGN_MOST_RESULTS : VECTOR_PLACES))
        return (uint16_t)(INTEGER_PLACES + index);
    if (storage.type == STORAGE_STACK && !is_result && index % sizeof(Slot) == 0 && index <= UINT16_MAX)
        return (uint16_t)(FOREIGN_FIRST_STACK_PLACE + index / sizeof(Slot));
    if (storage.type == STORAGE_PLACEHOLDER && !is_result && index < COUNT_OF(placeholders))
        return placeholders[index];
    FATAL("a foreign call names storage %d of type %d, which C's convention does not use", storage.index,
          storage.type);
}

ResultMoves moves_of_result(const Object *storages)
{
    REQUIRE(array_length(storages) <= FOREIGN_MOST_RESULTS);
    ResultMoves results = {.count = (uint8_t)array_length(storages)};
    for (int32_t i = 0; i < results.count; i++)
        results.places[i] = (uint8_t)place_of(storage_at(storages, i), true);
    return results;
}

bool moves_count_vectors(const Object *storages)
{
    int32_t last = array_length(storages) - 1;
    if (last < 0 || !ref_load(&ARRAY_ELEMENTS(HeapRef, storages)[last]))
        return false;
    Storage storage = storage_at(storages, last);
    return storage_is_implied(storage.type, storage.index);
}

uint16_t moves_of_arguments(const Object *storages, const char *types, unsigned first_slot,
                            CArgument *arguments)
{
    uint16_t count = 0;
    unsigned slot = first_slot;
    bool is_offset = false;
    for (int32_t i = 0; i < array_length(storages); i++, types = descriptor_skip(types)) {
        BasicType type = descriptor_type(types);
        if (!is_offset) { /* whose storage is null */
            Storage storage = storage_at(storages, i);
            if (!storage_is_implied(storage.type, storage.index))
                arguments[count++] = (CArgument){type, (uint8_t)slot, place_of(storage, false)};
        }
        is_offset = type == TYPE_OBJECT;
        slot += descriptor_basic_types[type].slots;
    }
    return count;
}
