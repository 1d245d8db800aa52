#include "base/hotspot_flags.h"

#include "base/machine.h"
#include "base/release.h"
#include "base/text.h"
#include MACHINE_HEADER(hotspot_flag_table.h)

/* What HotSpot accepts but does not list: other names for its flags, and flags that it has lately lost. */
// clang-format off
#define UNLISTED_FLAGS(X) \
    X(PRODUCT, BOOL, SINCE(17), "CreateMinidumpOnCrash") \
    X(PRODUCT, SIZE, RANGE(17, 21), "DefaultMaxRAMFraction") \
    X(OBSOLETE, TEXT, RANGE(17, 17), \
      "AssertOnSuspendWaitFailure SuspendRetryCount SuspendRetryDelay TraceSuspendWaitFailures") \
    X(OBSOLETE, TEXT, SINCE(21), \
      "DumpSharedSpaces DynamicDumpSharedSpaces MetaspaceReclaimPolicy RequireSharedSpaces UseSharedSpaces") \
    X(OBSOLETE, TEXT, RANGE(21, 21), \
      "EnableWaitForParallelLoad G1ConcRSHotCardLimit G1ConcRSLogCacheSize G1ConcRefinementGreenZone " \
      "G1ConcRefinementRedZone G1ConcRefinementServiceIntervalMillis G1ConcRefinementThresholdStep " \
      "G1ConcRefinementYellowZone G1UseAdaptiveConcRefinement G1UsePreventiveGC RefDiscoveryPolicy") \
    X(OBSOLETE, TEXT, SINCE(25), \
      "PerfDataSamplingInterval UseLinuxPosixThreadCPUClocks ZGenerational ZMarkStackSpaceLimit")
// clang-format on

static const struct {
    HotSpotFlag flag;
    Releases releases;
    const char *names;
} groups[] = {
#define X(kind, type, releases, names) {{HOTSPOT_##kind, FLAG_TYPE_##type}, releases, names},
    HOTSPOT_FLAGS(X) UNLISTED_FLAGS(X)
#undef X
};

bool hotspot_flag_named(const char *name, HotSpotFlag *flag)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (release_is_among(groups[i].releases) && text_lists(groups[i].names, ' ', name)) {
            *flag = groups[i].flag;
            return true;
        }
    }
    return false;
}

void hotspot_flags_visit(void visit(void *context, const char *name, FlagType type), void *context)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (!release_is_among(groups[i].releases) || groups[i].flag.kind == HOTSPOT_OBSOLETE)
            continue;
        OWNED char *names = text_copy(groups[i].names);
        for (char *rest = names; rest;)
            visit(context, strsep(&rest, " "), groups[i].flag.type);
    }
}
