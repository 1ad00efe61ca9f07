/* What a container or a batch system allows this process. hwloc knows of neither limit. */
#pragma once

typedef struct {
    double cpus, memory_bytes; /* infinite where there is no limit */
} cgroup_limits;

/* The tightest limits of our cgroups and their ancestors, in either version of cgroups. `root` is
 * put before /proc and /sys, so it is "" for the real ones. */
cgroup_limits cgroup_read(const char *root);
