#include "measure/machine/cgroup.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

static FILE *open_in(const char *folder, const char *name) {
    SCOPED char *path = format_text("%s/%s", folder, name);
    return fopen(path, "re");
}

/* The file's number at `index`, or NaN. No limit is spelt "max" or -1. */
static double read_number(const char *folder, const char *name, int index) {
    FILE *file = open_in(folder, name);
    if (!file)
        return NAN;
    char words[2][32];
    const int count = fscanf(file, "%31s %31s", words[0], words[1]);
    fclose(file);
    const double number = index < count ? strtod(words[index], NULL) : 0;
    return number > 0 ? number : NAN;
}

static void tighten(cgroup_limits *limits, const char *folder) {
    const double v2 = read_number(folder, "cpu.max", 0) / read_number(folder, "cpu.max", 1);
    const double v1 =
        read_number(folder, "cpu.cfs_quota_us", 0) / read_number(folder, "cpu.cfs_period_us", 0);
    limits->cpus = fmin(limits->cpus, fmin(v1, v2));
    static const char *const memory[] = {"memory.max", "memory.high", "memory.limit_in_bytes"};
    for (size_t i = 0; i < sizeof memory / sizeof *memory; i++)
        limits->memory_bytes = fmin(limits->memory_bytes, read_number(folder, memory[i], 0));
}

/* A line is ID:CONTROLLERS:PATH. Version 1 mounts a tree for each list of controllers. */
static void tighten_along(cgroup_limits *limits, const char *root, char *line) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    char *path = strsep(&line, "\n");
    for (char *cut = path; cut;) {
        SCOPED char *folder = format_text("%s/sys/fs/cgroup/%s%s", root, controllers, path);
        tighten(limits, folder);
        if ((cut = strrchr(path, '/')))
            *cut = '\0';
    }
}

cgroup_limits cgroup_read(const char *root) {
    cgroup_limits limits = {INFINITY, INFINITY};
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return limits;
    char line[4096];
    while (fgets(line, sizeof line, groups))
        tighten_along(&limits, root, line);
    fclose(groups);
    return limits;
}
