/* base/cgroup.h: the limits that a container sets, through cgroups of either version. */
#pragma once
#include "base/basics.h"

typedef struct CgroupLimits {
    size_t memory;  /* SIZE_MAX if there is none */
    int processors; /* the quota, rounded up; INT_MAX if there is none */
} CgroupLimits;

/* The tightest limits on this process's groups and their ancestors. `root` is put before every path. */
CgroupLimits cgroup_limits(const char *root);
