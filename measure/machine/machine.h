/* The part of the machine that this process may use. */
#pragma once

#include <hwloc.h>
#include <jansson.h>
#include <stdbool.h>

#include "measure/machine/cgroup.h"

enum { MAX_THREAD_COUNTS = 3 };

typedef struct {
    hwloc_topology_t topology; /* within our affinity */
    hwloc_bitmap_t fastest;    /* the CPUs of the fastest kind, where measuring happens */
    int cpus, cores, numa_nodes, core_kinds;
    double cpu_quota;     /* may be infinite */
    double memory_bytes;  /* that we may use */
    size_t cache_bytes;   /* the last level, as one of those CPUs sees it */
    size_t largest_bytes; /* of all of a call's arrays, for them to lie beyond the caches */

    /* The counts above 1 that are worth trying, rising, and then a 0. */
    int32_t thread_counts[MAX_THREAD_COUNTS + 1];
} machine;

/* Loaded on first use. Exits with a message if hwloc fails. */
machine *this_machine(void);

/* Takes over a loaded topology. */
void machine_describe(machine *m, hwloc_topology_t topology, cgroup_limits limits);
void machine_free(machine *m);

/* Holds the calling thread on one of the fastest CPUs, or lets it and its future threads roam. */
void machine_pin(const machine *m, bool pinned);

/* Fills in CPUs on which measurements can run side by side, from `first` on, and gives their
 * number. No two are threads of one core, as those would change each other's bottlenecks. */
size_t machine_spread(const machine *m, int first, int *cpus, size_t most);

/* For a table's "machine". */
json_t *machine_json(const machine *m);

/* A "context" of Google Benchmark's, with the fingerprint and the topology added. */
json_t *machine_context_json(const machine *m);

json_t *fingerprint_json(void);
