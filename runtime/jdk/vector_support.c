/* The natives of jdk.internal.vm.vector.VectorSupport. The vector API's operations run as the library's own
 * code, a lane at a time, so Kiln reports no vector hardware, and the preferred species are the narrowest. A
 * library that has scalar code too then chooses that: Lucene's dot product takes an eighth of the time that
 * it would with species of 256 bits. */
#include "runtime/jdk/system.h"
#include "runtime/model/builtin.h"

static Slot no_lanes(Thread *, Slot *)
{
    return (Slot){.i = -1};
}

static Slot no_features(Thread *thread, Slot *)
{
    return (Slot){.object = system_string(thread, "")};
}

// clang-format off
BUILTINS(vector_builtins, "jdk/internal/vm/vector/VectorSupport",
         {"getMaxLaneCount", NULL, no_lanes});
BUILTINS_IN(SINCE(25), vector_feature_builtins, "jdk/internal/vm/vector/VectorSupport",
            {"getCPUFeatures", NULL, no_features});
// clang-format on
