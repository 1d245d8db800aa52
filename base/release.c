#include "base/release.h"

int library_release = 17;
