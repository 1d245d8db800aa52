#include "runtime/aot/names.h"

#include "base/map.h"
#include "classfile/class_file.h"
#include "runtime/aot/cache.h"
#include "runtime/aot/class_key.h"
#include "runtime/model/known.h"
#include "runtime/model/version.h"
#include "runtime/thread/tracepoint.h"

#include <ctype.h>

enum : AotName { DIMENSION_BITS = 8, DIMENSIONS = (1 << DIMENSION_BITS) - 1, HAS_FILE = 1UL << 63 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Map newest_twins; /* by name. The others follow through Class.next_twin */

/* The digest of all but the digits at the end of the class's own name, and that name's length. */
static uint64_t hash_without_number(const ClassFile *file)
{
    Utf8 own = constant_utf8(file, constant_text_index(file, file->this_class));
    const uint8_t *start = (const uint8_t *)own.text, *end = start + own.length;
    size_t kept = own.length;
    while (kept && isdigit(start[kept - 1]))
        kept--;
    uint64_t before =
                 aot_key_of_bytes(file->bytes, (size_t)(start - file->bytes) - sizeof(uint16_t)).words[0],
             after = aot_key_of_bytes(end, (size_t)(file->bytes + file->length - end)).words[0];
    return hash_mix(hash_mix(before, aot_checksum(start, kept)), after);
}

AotName aot_name_of_version(ClassVersion *version)
{
    AotClass *known = aot_class_of(version);
    AotName name = atomic_load_explicit(&known->name, memory_order_relaxed);
    if (!name) {
        uint64_t hash = version->class->is_hidden ? hash_without_number(version->file)
                                                  : hash_mix(known->key.words[0], known->key.words[3]);
        name = (hash | HAS_FILE) & ~DIMENSIONS;
        atomic_store_explicit(&known->name, name, memory_order_relaxed);
    }
    return name;
}

AotName aot_name_of_class(const Class *class)
{
    AotName dimensions = 0;
    for (; class_is_array(class); class = class->component)
        dimensions++;
    return dimensions |
           (class_is_primitive(class) ? (AotName)class->primitive_type << DIMENSION_BITS
                                      : aot_name_of_version((ClassVersion *)&class->first_version));
}

uint64_t aot_hash_of_method(const Method *method)
{
    return hash_mix(aot_name_of_version(method->version),
                    method->info ? method_index(method)
                                 : aot_checksum(method->descriptor->text, method->descriptor->length));
}

static Class *find_twin(AotName name, const Loader *near, uint32_t skipped)
{
    Class *found = NULL;
    pthread_mutex_lock(&lock);
    Class *newest = map_get(&newest_twins, name);
    for (int wants_near = true; wants_near >= false; wants_near--)
        for (Class *twin = newest; twin && !found; twin = twin->next_twin)
            if ((twin->loader == near) == wants_near && !class_is_doomed(twin) && skipped-- == 0)
                found = twin;
    pthread_mutex_unlock(&lock);
    return found;
}

Class *aot_find_class(AotName name, const Loader *near, uint32_t skipped)
{
    AotName type = name >> DIMENSION_BITS;
    Class *class = name & HAS_FILE ? find_twin(name & ~DIMENSIONS, near, skipped)
                   : type < COUNT_OF(known_primitives) && !skipped ? known_primitives[type]
                                                                   : NULL;
    for (AotName dimensions = name & DIMENSIONS; class && dimensions; dimensions--)
        class = class->array_class;
    return class;
}

static void add_class(Thread *, const Trace *trace)
{
    Class *class = trace->class;
    AotName name = aot_name_of_class(class);
    pthread_mutex_lock(&lock);
    class->next_twin = map_get(&newest_twins, name);
    map_put(&newest_twins, name, class);
    pthread_mutex_unlock(&lock);
}

/* Takes out all the doomed twins at once, so that a program with thousands does not walk them for each. */
static void remove_class(Thread *, const Trace *trace)
{
    if (trace->class->next_twin == trace->class)
        return;
    AotName name = aot_name_of_class(trace->class);
    pthread_mutex_lock(&lock);
    Class *newest = map_get(&newest_twins, name);
    for (Class **link = &newest; *link;) {
        Class *twin = *link;
        if (class_is_doomed(twin)) {
            *link = twin->next_twin;
            twin->next_twin = twin;
        } else {
            link = &twin->next_twin;
        }
    }
    if (newest)
        map_put(&newest_twins, name, newest);
    else
        map_remove(&newest_twins, name);
    pthread_mutex_unlock(&lock);
}

static void start(void)
{
    if (!aot_role.is_using)
        return;
    tracepoint_listen(TRACE_CLASS_LOADED, TRACER_AOT_NAMES, add_class);
    tracepoint_listen(TRACE_CLASS_UNLOADED, TRACER_AOT_NAMES, remove_class);
}

const AotPart aot_names_part = {.start = start};
