/* The natives of jdk.internal.vm.vector.VectorSupport, which tell the vector API how wide its preferred
 * species are. Its operations run as the library's own code, a lane at a time. */
#include "base/flags.h"
#include "base/processor.h"
#include "runtime/jdk/system.h"
#include "runtime/model/builtin.h"
#include "runtime/model/known.h"

static Slot max_lane_count(Thread *, Slot *arguments)
{
    const Class *element = arguments[0].object ? class_of_mirror(arguments[0].object) : NULL;
    if (!element || element->primitive_type < TYPE_BOOLEAN || element->primitive_type > TYPE_LONG)
        return (Slot){.i = -1};
    /* The library has no shape for a size that is not a power of two. */
    int size = flags.MaxVectorSize ? 1 << (31 - __builtin_clz((unsigned)flags.MaxVectorSize)) : 0;
    return (Slot){.i = size >> known_primitive_arrays[element->primitive_type]->shape.element_shift};
}

static Slot processor_features(Thread *thread, Slot *)
{
    return (Slot){.object = system_string(thread, processor_vector_features((int)flags.MaxVectorSize))};
}

// clang-format off
BUILTINS(vector_builtins, "jdk/internal/vm/vector/VectorSupport",
         {"getMaxLaneCount", NULL, max_lane_count});
BUILTINS_IN(SINCE(25), vector_feature_builtins, "jdk/internal/vm/vector/VectorSupport",
            {"getCPUFeatures", NULL, processor_features});
// clang-format on
