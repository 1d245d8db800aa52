#include "base/cgroup.h"

#include "base/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What the kernel says of this process: /proc/self/cgroup and /proc/self/mountinfo. */
typedef struct Membership {
    const char *root;
    char *groups;
    char *mounts;
} Membership;

typedef struct Group {
    char folder[PATH_MAX];
    size_t mount_length; /* the start of `folder` that is the hierarchy's top */
    bool is_version_2;
} Group;

static char *read_under(const char *folder, const char *name)
{
    OWNED char *path = format_text("%s/%s", folder, name);
    return text_read_file(path);
}

/* Lines are "id:controllers:path". Version 2 has one line, with no controllers. */
static char *group_path(const Membership *membership, const char *controller)
{
    OWNED char *lines = text_copy(membership->groups);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (line && (*controller ? text_lists(controllers, ',', controller) : !*controllers))
            return text_copy(line);
    }
    return NULL;
}

/* Lines are "id parent device top mount-point ... - type source controllers". */
static bool find_group(const Membership *membership, const char *controller, Group *group)
{
    OWNED char *own_path = group_path(membership, controller);
    OWNED char *path = own_path ? text_copy(own_path) : group_path(membership, "");
    group->is_version_2 = !own_path;
    const char *type = group->is_version_2 ? " - cgroup2 " : " - cgroup ";
    OWNED char *lines = text_copy(membership->mounts);
    for (char *rest = lines, *line; path && (line = strsep(&rest, "\n"));) {
        if (!strstr(line, type) ||
            !(group->is_version_2 || text_lists(strrchr(line, ' ') + 1, ',', controller)))
            continue;
        for (int field = 0; field < 3; field++)
            strsep(&line, " ");
        const char *top = strsep(&line, " ");
        const char *mount_point = strsep(&line, " ");
        if (!mount_point)
            continue;
        const char *below_top = text_equals(top, "/") ? path : text_after(path, top);
        group->mount_length = strlen(membership->root) + strlen(mount_point);
        return (size_t)snprintf(group->folder, sizeof group->folder, "%s%s%s", membership->root, mount_point,
                                below_top ? below_top : "") < sizeof group->folder;
    }
    return false;
}

static bool move_to_parent(Group *group)
{
    char *slash = strrchr(group->folder + group->mount_length, '/');
    if (slash)
        *slash = '\0';
    return slash != NULL;
}

/* Zero if the file is missing, and not positive for "max" or -1, which mean no limit. */
static int64_t read_number(const Group *group, const char *name, bool second)
{
    OWNED char *text = read_under(group->folder, name);
    const char *number = text && second ? strchr(text, ' ') : text;
    return number ? strtoll(number, NULL, 10) : 0;
}

static size_t memory_limit(const Group *group)
{
    int64_t limit = read_number(group, group->is_version_2 ? "memory.max" : "memory.limit_in_bytes", false);
    return limit > 0 ? (size_t)limit : SIZE_MAX;
}

static size_t processor_limit(const Group *group)
{
    int64_t quota = read_number(group, group->is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", false);
    if (quota <= 0)
        return SIZE_MAX;
    int64_t period =
        read_number(group, group->is_version_2 ? "cpu.max" : "cpu.cfs_period_us", group->is_version_2);
    return period > 0 ? (size_t)((quota - 1) / period + 1) : SIZE_MAX;
}

static size_t tightest(const Membership *membership, const char *controller, size_t limit_of(const Group *))
{
    Group group;
    size_t limit = SIZE_MAX;
    if (membership->groups && membership->mounts && find_group(membership, controller, &group))
        do
            limit = MIN(limit, limit_of(&group));
        while (move_to_parent(&group));
    return limit;
}

CgroupLimits cgroup_limits(const char *root)
{
    OWNED char *groups = read_under(root, "proc/self/cgroup");
    OWNED char *mounts = read_under(root, "proc/self/mountinfo");
    Membership membership = {root, groups, mounts};
    return (CgroupLimits){tightest(&membership, "memory", memory_limit),
                          (int)MIN(tightest(&membership, "cpu", processor_limit), (size_t)INT_MAX)};
}
