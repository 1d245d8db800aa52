/* base/cgroup.h: the limits that a container sets, through cgroups of either version. */
#pragma once
#include "base/basics.h"

/* Where one controller's files for this process are. */
typedef struct Cgroup {
    char *folder;        /* NULL if it is not mounted */
    size_t mount_length; /* the length of the mount point, with which `folder` starts */
    bool is_version_2;
    bool is_read_only;
} Cgroup;

/* Remembers the folders, which take long to find, until the process moves to another group. Begin with only
 * `root` set. One thread may use it at a time. */
typedef struct Cgroups {
    const char *root; /* is put before every path */
    char *membership; /* /proc/self/cgroup, as it was when they were found */
    Cgroup memory, cpu;
} Cgroups;

/* Each reads afresh the tightest limit on this process's group and its ancestors. */
size_t cgroup_memory_limit(Cgroups *groups); /* SIZE_MAX if there is none */
int cgroup_processor_limit(Cgroups *groups); /* the quota, rounded up; INT_MAX if there is none */

/* Whether the groups are mounted read-only, as a container's runtime mounts them and a host does not. */
bool cgroup_is_read_only(Cgroups *groups);
