#include "measure/machine/machine.h"

#include <errno.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/threads.h"
#include "support/messages.h"

#define MIB 0x1p20

static int count_cores(hwloc_topology_t topology, hwloc_const_bitmap_t cpus) {
    const int cores = hwloc_get_nbobjs_inside_cpuset_by_type(topology, cpus, HWLOC_OBJ_CORE);
    return cores > 0 ? cores : hwloc_bitmap_weight(cpus);
}

/* hwloc ranks kinds by rising performance, and gives -1 if it cannot. */
static void find_fastest(machine *m) {
    const int kinds = hwloc_cpukinds_get_nr(m->topology, 0);
    int rank = -1;
    m->core_kinds = kinds > 1 ? kinds : 1;
    m->fastest = hwloc_bitmap_alloc();
    if (kinds > 1)
        hwloc_cpukinds_get_info(m->topology, (unsigned)kinds - 1, m->fastest, &rank, NULL, NULL, 0);
    if (rank < 0)
        hwloc_bitmap_copy(m->fastest, hwloc_topology_get_topology_cpuset(m->topology));
}

static size_t last_level_cache(hwloc_obj_t cpu) {
    size_t bytes = 0;
    for (hwloc_obj_t above = cpu; above; above = above->parent)
        if (hwloc_obj_type_is_dcache(above->type))
            bytes = above->attr->cache.size;
    return bytes;
}

/* The fastest cores that share their memory with this CPU. */
static int count_close_cores(const machine *m, hwloc_obj_t cpu) {
    hwloc_bitmap_t close = hwloc_bitmap_alloc();
    hwloc_cpuset_from_nodeset(m->topology, close, cpu->nodeset);
    hwloc_bitmap_and(close, close, m->fastest);
    const int cores = count_cores(m->topology, close);
    hwloc_bitmap_free(close);
    return cores;
}

/* Gains change where threads spill onto slower cores or another node, and early on. */
static void choose_thread_counts(machine *m, int close_cores) {
    const double limit = fmin(floor(m->cpu_quota), ELT_MAX_THREADS);
    const double close = fmin(close_cores, limit);
    const double steps[MAX_THREAD_COUNTS] = {round(sqrt(close)), close, fmin(m->cores, limit)};
    int32_t *next = m->thread_counts, last = 1;
    for (size_t i = 0; i < MAX_THREAD_COUNTS; i++)
        if (steps[i] > last)
            last = *next++ = (int32_t)steps[i];
}

/* Virtual machines misreport their caches, so the cache only picks within fixed limits. */
static size_t beyond_caches(size_t cache_bytes, double memory_bytes) {
    const double wanted = fmin(fmax(4.0 * (double)cache_bytes, 64 * MIB), 128 * MIB);
    return (size_t)fmax(fmin(wanted, memory_bytes / 4), MIB);
}

void machine_describe(machine *m, hwloc_topology_t topology, cgroup_limits limits) {
    hwloc_const_bitmap_t all = hwloc_topology_get_topology_cpuset(topology);
    *m = (machine){.topology = topology,
                   .cpus = hwloc_bitmap_weight(all),
                   .cores = count_cores(topology, all),
                   .numa_nodes = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE),
                   .cpu_quota = limits.cpus};
    find_fastest(m);
    hwloc_obj_t cpu = hwloc_get_obj_inside_cpuset_by_type(topology, m->fastest, HWLOC_OBJ_PU, 0);
    const double installed = (double)hwloc_get_root_obj(topology)->total_memory;
    m->cache_bytes = last_level_cache(cpu);
    m->memory_bytes = fmin(installed > 0 ? installed : 0x1p40, limits.memory_bytes);
    m->largest_bytes = beyond_caches(m->cache_bytes, m->memory_bytes);
    choose_thread_counts(m, count_close_cores(m, cpu));
}

void machine_free(machine *m) {
    hwloc_bitmap_free(m->fastest);
    hwloc_topology_destroy(m->topology);
}

/* Left alone, hwloc ignores taskset. */
static void restrict_to_affinity(hwloc_topology_t topology) {
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    if (hwloc_topology_is_thissystem(topology) &&
        hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_THREAD) == 0)
        hwloc_topology_restrict(topology, allowed, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS);
    hwloc_bitmap_free(allowed);
}

static hwloc_topology_t load_topology(void) {
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        exit(cli_error("cannot start hwloc: %s", strerror(errno)));
    /* Left alone, hwloc answers a bad description with the real machine. */
    const char *synthetic = getenv("HWLOC_SYNTHETIC");
    if (synthetic && *synthetic && hwloc_topology_set_synthetic(topology, synthetic) != 0)
        exit(cli_error("HWLOC_SYNTHETIC='%s' describes no topology; mend or unset it", synthetic));
    if (hwloc_topology_load(topology) != 0)
        exit(cli_error("hwloc cannot read this machine's topology: %s", strerror(errno)));
    restrict_to_affinity(topology);
    return topology;
}

machine *this_machine(void) {
    static machine m;
    if (!m.topology)
        machine_describe(&m, load_topology(), cgroup_read(""));
    return &m;
}

void machine_pin(const machine *m, bool pinned) {
    hwloc_bitmap_t cpus = hwloc_bitmap_dup(hwloc_topology_get_topology_cpuset(m->topology));
    if (pinned) {
        /* The scheduler has put us on an idle CPU, if there is one. */
        const int current = sched_getcpu();
        const bool stay = current >= 0 && hwloc_bitmap_isset(m->fastest, (unsigned)current);
        hwloc_bitmap_only(cpus, (unsigned)(stay ? current : hwloc_bitmap_last(m->fastest)));
    }
    /* Where binding is refused, measuring is only noisier. */
    hwloc_set_cpubind(m->topology, cpus, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(cpus);
}

size_t machine_spread(const machine *m, int first, int *cpus, size_t most) {
    hwloc_bitmap_t left = hwloc_bitmap_dup(hwloc_topology_get_topology_cpuset(m->topology));
    size_t count = 0;
    most = (size_t)fmin((double)most, fmax(m->cpu_quota, 1));
    for (int cpu = first - 1; count < most && !hwloc_bitmap_iszero(left);) {
        const int next = cpu < 0 ? -1 : hwloc_bitmap_next(left, cpu);
        cpus[count++] = cpu = next < 0 ? hwloc_bitmap_first(left) : next;
        hwloc_obj_t thread = hwloc_get_pu_obj_by_os_index(m->topology, (unsigned)cpu);
        hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(m->topology, HWLOC_OBJ_CORE, thread);
        hwloc_bitmap_andnot(left, left, (core ? core : thread)->cpuset);
    }
    hwloc_bitmap_free(left);
    return count;
}
