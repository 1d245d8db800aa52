#include "tools/aot_parts.h"

#include "runtime/aot/names.h"

const AotPart *const aot_parts[] = {
    &aot_names_part,
    NULL,
};
