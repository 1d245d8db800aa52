#include "runtime/link/annotation_pool.h"

#include "classfile/annotation.h"
#include "runtime/model/version.h"

#include <pthread.h>
#include <string.h>

typedef struct AnnotationPool {
    SharedMap by_index, by_hash; /* of AppendedConstant */
    uint32_t next_index;
} AnnotationPool;

typedef struct AppendedConstant {
    uint16_t index;
    uint32_t length;
    uint8_t bytes[];
} AppendedConstant;

/* Guards additions. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* With its tag. 0 for the kinds that no annotation uses. */
static uint32_t entry_length(const ClassFile *file, uint32_t index)
{
    switch (constant_tag(file, index)) {
    case CONSTANT_UTF8: return 1 + sizeof(uint16_t) + constant_utf8(file, index).length;
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: return 1 + sizeof(uint32_t);
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: return 1 + sizeof(uint64_t);
    default: return 0;
    }
}

/* NULL if the pool is full. */
static const AppendedConstant *intern(Class *class, const uint8_t *bytes, uint32_t length)
{
    AnnotationPool *pool = class->annotation_pool;
    uint64_t key = 0;
    for (uint32_t i = 0; i < length; i++)
        key = hash_mix(key, bytes[i]);
    key |= 1;
    for (const AppendedConstant *entry; (entry = shared_map_get(&pool->by_hash, key)); key += 2)
        if (entry->length == length && memcmp(entry->bytes, bytes, length) == 0)
            return entry;
    if (pool->next_index > UINT16_MAX)
        return NULL;
    AppendedConstant *entry = class_alloc_metadata(class, sizeof *entry + length + 1);
    *entry = (AppendedConstant){(uint16_t)pool->next_index++, length};
    memcpy(entry->bytes, bytes, length);
    shared_map_add(&pool->by_index, class->space, entry->index, entry);
    return shared_map_add(&pool->by_hash, class->space, key, entry);
}

typedef struct Adoption {
    const ClassVersion *version;
    bool fits;
} Adoption;

/* An index that was wrong stays wrong, so that the library reports it. */
static uint16_t renumber(void *context, uint16_t index)
{
    Adoption *adoption = context;
    const ClassFile *file = adoption->version->file;
    uint32_t length = entry_length(file, index);
    if (length == 0)
        return 0;
    const AppendedConstant *entry = intern(adoption->version->class, constant_body(file, index) - 1, length);
    adoption->fits &= entry != NULL;
    return entry ? entry->index : 0;
}

bool annotation_pool_adopt(const ClassVersion *version, AttributeKind kind, uint8_t *bytes, uint32_t length)
{
    if (version_is_first(version))
        return true;
    Class *class = version->class;
    pthread_mutex_lock(&lock);
    if (!class->annotation_pool) {
        AnnotationPool *pool = class_alloc_metadata(class, sizeof *pool);
        pool->next_index = class->file->constant_count;
        class->annotation_pool = pool;
    }
    Adoption adoption = {version, true};
    annotation_renumber(kind, bytes, length, renumber, &adoption);
    pthread_mutex_unlock(&lock);
    return adoption.fits;
}

const uint8_t *annotation_pool_entry(const Class *class, uint32_t index)
{
    const AnnotationPool *pool = class->annotation_pool;
    const AppendedConstant *entry = pool && index ? shared_map_get(&pool->by_index, index) : NULL;
    return entry ? entry->bytes : NULL;
}
