#include "tools/aot_parts.h"

#include "jit/broker/broker.h"
#include "jit/broker/reuse.h"
#include "runtime/aot/footprint.h"
#include "runtime/aot/names.h"
#include "runtime/aot/roster.h"
#include "runtime/link/verdict.h"

// clang-format off
const AotPart *const aot_parts[] = {
    &aot_roster_part,
    &aot_names_part,
    &jit_profiles_part,
    &reuse_part,
    &verdict_part,
    &aot_footprint_part,
    NULL,
};
// clang-format on
