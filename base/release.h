/* base/release.h: which release of Java's class library runs on the VM. */
#pragma once
#include "base/basics.h"

#define SUPPORTED_RELEASES "17, 21 and 25"

/* Set before any option is read, and constant from then on. It is 17 in tests that run with no VM.
 *
 * Updates of a release take changes from later ones. So where a class can be asked whether it has a member,
 * ask the class, and not this number. */
extern int library_release;

static inline bool release_is_supported(int release)
{
    return release == 17 || release == 21 || release == 25;
}

/* A class file's major version, less the release that introduced it (JVMS 4.1). */
enum { CLASS_FILE_VERSION_BIAS = 44 };

static inline uint16_t release_class_file_version(void)
{
    return (uint16_t)(library_release + CLASS_FILE_VERSION_BIAS);
}

/* The releases that a row of some table is meant for. */
typedef struct Releases {
    uint8_t first, last;
} Releases;

// clang-format off
#define RANGE(first, last) {first, last}
#define SINCE(first) {first, UINT8_MAX}
// clang-format on

static inline bool release_is_among(Releases releases)
{
    return library_release >= releases.first && library_release <= releases.last;
}
