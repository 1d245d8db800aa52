#include "runtime/aot/class_key.h"

#include "base/map.h"
#include "classfile/class_file.h"
#include "classfile/jimage.h"
#include "runtime/model/metaspace.h"

/* A cache is only for one image (see origin.c), in which a place names a class. The checksum tells apart two
 * builds of a JDK whose files all have the same sizes. Nobody can find bytes whose digest is such a key. */
AotKey aot_key_of_class_file(const uint8_t *bytes, size_t size)
{
    if (!jimage_holds(bytes))
        return aot_key_of_bytes(bytes, size);
    uint64_t offset = (uint64_t)(bytes - jimage_index().bytes);
    return (AotKey){{hash_mix(0, offset), offset, size, aot_checksum(bytes, size)}};
}

void aot_class_set_key(ClassVersion *version, AotKey key)
{
    AotClass *made = METASPACE_ARRAY(version->space, AotClass, 1);
    made->key = key;
    AotClass *none = NULL;
    atomic_compare_exchange_strong(&version->aot, &none, made);
}

AotClass *aot_class_of(ClassVersion *version)
{
    if (!version->aot)
        aot_class_set_key(version, aot_key_of_class_file(version->file->bytes, version->file->length));
    return version->aot;
}
