/* base/hotspot_flags.h: the flags that the HotSpot of the library's release accepts, so that a start script
 * written for it works. */
#pragma once
#include "base/flags.h"

typedef enum HotSpotKind : uint8_t {
    HOTSPOT_PRODUCT,
    HOTSPOT_DIAGNOSTIC,
    HOTSPOT_EXPERIMENTAL,
    HOTSPOT_OBSOLETE, /* accepted in any form, and ignored */
} HotSpotKind;

typedef struct HotSpotFlag {
    HotSpotKind kind;
    FlagType type;
} HotSpotFlag;

/* False, with `flag` unchanged, if this release has none of that name. */
bool hotspot_flag_named(const char *name, HotSpotFlag *flag);
/* All but the obsolete ones. */
void hotspot_flags_visit(void visit(void *context, const char *name, FlagType type), void *context);
