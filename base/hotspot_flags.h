/* base/hotspot_flags.h: the flags that HotSpot 17 accepts, so that a start script written for it works. */
#pragma once
#include "base/flags.h"

typedef enum HotSpotKind { HOTSPOT_PRODUCT, HOTSPOT_DIAGNOSTIC, HOTSPOT_EXPERIMENTAL } HotSpotKind;

typedef struct HotSpotFlag {
    HotSpotKind kind;
    FlagType type;
} HotSpotFlag;

bool hotspot_flag_named(const char *name, HotSpotFlag *flag);
void hotspot_flags_visit(void visit(void *context, const char *name, FlagType type), void *context);
