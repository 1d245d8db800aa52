#include "tools/aot_parts.h"

const AotPart *const aot_parts[] = {
    NULL,
};
