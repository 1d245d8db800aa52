/* runtime/aot/section.h: the sections of an AOT cache. Each maps keys to entries of its owner's making. */
#pragma once
#include "base/basics.h"

enum : uint8_t {
    /* Large, so each entry is read when it is asked for. Any other section is read whole at its first use. */
    AOT_STREAMED = 1 << 0,
    /* Good only for the processor and the layout of objects that it was made for. */
    AOT_NATIVE = 1 << 1,
};

// clang-format off
/* name, what the log calls it, traits */
#define AOT_SECTIONS(X) \
    X(CLASSES, "list of classes", 0) \
    X(PROFILES, "profiles", 0) \
    X(VERDICTS, "verdicts", 0) \
    X(FOOTPRINT, "footprint", 0) \
    X(CODE, "machine code", AOT_STREAMED | AOT_NATIVE)
// clang-format on

typedef enum AotSection {
#define X(name, ...) AOT_##name,
    AOT_SECTIONS(X)
#undef X
        AOT_SECTION_COUNT
} AotSection;

typedef struct AotSectionInfo {
    const char *name;
    uint8_t traits;
} AotSectionInfo;

static const AotSectionInfo aot_section_info[AOT_SECTION_COUNT] = {
#define X(name, ...) {__VA_ARGS__},
    AOT_SECTIONS(X)
#undef X
};
