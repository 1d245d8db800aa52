#include "base/cgroup.h"

#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A line of /proc/self/mountinfo: "id parent device top point options... - type source controllers". */
typedef struct Mount {
    char *top; /* the group that appears at `point` */
    char *point;
    const char *options, *type, *controllers;
} Mount;

static char *read_under(const char *folder, const char *name)
{
    OWNED char *path = text_format("%s/%s", folder, name);
    return text_read_file(path);
}

/* Lines are "id:controllers:path". Version 2 has one line, with no controllers. */
static char *group_path(const char *membership, const char *controller)
{
    OWNED char *lines = text_copy(membership);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (line && (*controller ? text_lists(controllers, ',', controller) : !*controllers))
            return text_copy(line);
    }
    return NULL;
}

/* mountinfo writes a space, a tab, a newline or a backslash as a backslash and three octal digits. */
static void unescape(char *text)
{
    for (char *at = text; (at = strchr(at, '\\')); at++) {
        if (strspn(at + 1, "01234567") < 3)
            continue;
        *at = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
        memmove(at + 1, at + 4, strlen(at + 4) + 1);
    }
}

/* Divides the line in place. */
static bool parse_mount(char *line, Mount *mount)
{
    char *tail = strstr(line, " - ");
    if (!tail)
        return false;
    *tail = '\0';
    tail += strlen(" - ");
    for (int field = 0; field < 3; field++)
        strsep(&line, " ");
    mount->top = strsep(&line, " ");
    mount->point = strsep(&line, " ");
    mount->options = strsep(&line, " ");
    mount->type = strsep(&tail, " ");
    strsep(&tail, " ");
    mount->controllers = tail;
    if (!mount->options || !mount->controllers)
        return false;
    unescape(mount->top);
    unescape(mount->point);
    return true;
}

/* The rest of `path` below the folder `top`, or NULL if it does not lie there. */
static const char *path_below(const char *path, const char *top)
{
    const char *rest = text_equals(top, "/") ? path : text_after(path, top);
    if (!rest || text_after(rest, "/../") || text_equals(rest, "/.."))
        return NULL;
    return text_equals(rest, "/") ? "" : *rest == '/' || !*rest ? rest : NULL;
}

/* A hierarchy may be mounted many times: a container that monitors others also sees their groups, or the
 * host's. The best mount is one that holds this process's group. Failing that, one under /sys/fs/cgroup is
 * taken to have the container's own limits. Rank 0 is never chosen. */
static int rank_mount(const Mount *mount, const char *path)
{
    return 2 * (path_below(path, mount->top) != NULL) + (path_below(mount->point, "/sys/fs/cgroup") != NULL);
}

static void find_group(const Cgroups *groups, const char *mounts, const char *controller, Cgroup *group)
{
    free(group->folder);
    OWNED char *own_path = group_path(groups->membership, controller);
    OWNED char *path = own_path ? text_copy(own_path) : group_path(groups->membership, "");
    *group = (Cgroup){.is_version_2 = !own_path};
    OWNED char *lines = text_copy(mounts);
    int best_rank = 0;
    for (char *rest = lines, *line; path && (line = strsep(&rest, "\n"));) {
        Mount mount;
        if (!parse_mount(line, &mount) || !text_equals(mount.type, own_path ? "cgroup" : "cgroup2") ||
            (own_path && !text_lists(mount.controllers, ',', controller)) ||
            rank_mount(&mount, path) <= best_rank)
            continue;
        best_rank = rank_mount(&mount, path);
        free(group->folder);
        group->folder = text_format("%s%s%s", groups->root, mount.point, path_below(path, mount.top) ?: "");
        group->mount_length = strlen(groups->root) + strlen(mount.point);
        group->is_read_only = text_lists(mount.options, ',', "ro");
    }
}

static void find_groups_if_moved(Cgroups *groups)
{
    OWNED char *membership = read_under(groups->root, "proc/self/cgroup");
    if (!membership || (groups->membership && text_equals(membership, groups->membership)))
        return;
    OWNED char *mounts = read_under(groups->root, "proc/self/mountinfo");
    if (!mounts)
        return;
    free(groups->membership);
    groups->membership = text_copy(membership);
    find_group(groups, mounts, "memory", &groups->memory);
    find_group(groups, mounts, "cpu", &groups->cpu);
}

static bool move_to_parent(Cgroup *group)
{
    char *slash = strrchr(group->folder + group->mount_length, '/');
    if (slash)
        *slash = '\0';
    return slash != NULL;
}

/* Zero if the file is missing, and not positive for "max" or -1, which mean no limit. */
static int64_t read_number(const Cgroup *group, const char *name, bool second)
{
    OWNED char *text = read_under(group->folder, name);
    const char *number = text && second ? strchr(text, ' ') : text;
    return number ? strtoll(number, NULL, 10) : 0;
}

static size_t memory_limit(const Cgroup *group)
{
    int64_t limit = read_number(group, group->is_version_2 ? "memory.max" : "memory.limit_in_bytes", false);
    return limit > 0 ? (size_t)limit : SIZE_MAX;
}

static size_t processor_limit(const Cgroup *group)
{
    int64_t quota = read_number(group, group->is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", false);
    if (quota <= 0)
        return SIZE_MAX;
    int64_t period =
        read_number(group, group->is_version_2 ? "cpu.max" : "cpu.cfs_period_us", group->is_version_2);
    return period > 0 ? (size_t)((quota - 1) / period + 1) : SIZE_MAX;
}

static size_t tightest(Cgroup group, size_t limit_of(const Cgroup *))
{
    size_t limit = SIZE_MAX;
    if (!group.folder)
        return limit;
    OWNED char *folder = group.folder = text_copy(group.folder);
    do
        limit = MIN(limit, limit_of(&group));
    while (move_to_parent(&group));
    return limit;
}

size_t cgroup_memory_limit(Cgroups *groups)
{
    find_groups_if_moved(groups);
    return tightest(groups->memory, memory_limit);
}

int cgroup_processor_limit(Cgroups *groups)
{
    find_groups_if_moved(groups);
    return (int)MIN(tightest(groups->cpu, processor_limit), (size_t)INT_MAX);
}

bool cgroup_is_read_only(Cgroups *groups)
{
    find_groups_if_moved(groups);
    return groups->memory.is_read_only && groups->cpu.is_read_only;
}
