/* Topologies, affinity, cgroups and load. */
#include <math.h>
#include <sched.h>

#include "measure/machine/load.h"
#include "measure/machine/machine.h"
#include "support/file.h"
#include "support/memory.h"
#include "tests/tuner/support.h"

static const cgroup_limits unlimited = {INFINITY, INFINITY};
static const char two_sockets[] = "pack:2 [numa(memory=64GiB)] l3:1(size=32MiB) core:16 pu:2";

static hwloc_topology_t synthetic(const char *description) {
    hwloc_topology_t topology;
    assert_int_equal(hwloc_topology_init(&topology), 0);
    assert_int_equal(hwloc_topology_set_synthetic(topology, description), 0);
    assert_int_equal(hwloc_topology_load(topology), 0);
    return topology;
}

#define assert_thread_counts(m, ...)                                                        \
    assert_memory_equal((m).thread_counts, ((int32_t[MAX_THREAD_COUNTS + 1]){__VA_ARGS__}), \
                        sizeof(m).thread_counts)

static void two_sockets_step_at_the_node(void **state) {
    (void)state;
    machine m;
    machine_describe(&m, synthetic(two_sockets), unlimited);
    assert_int_equal(m.cpus, 64);
    assert_int_equal(m.cores, 32);
    assert_int_equal(m.numa_nodes, 2);
    assert_int_equal(m.largest_bytes, 128 << 20);
    assert_thread_counts(m, 4, 16, 32);
    machine_free(&m);
}

static void add_kind(hwloc_topology_t topology, const char *cpus, int rank) {
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, cpus);
    assert_int_equal(hwloc_cpukinds_register(topology, set, rank, 0, NULL, 0), 0);
    hwloc_bitmap_free(set);
}

static void a_hybrid_measures_on_its_fast_cores(void **state) {
    (void)state;
    hwloc_topology_t topology = synthetic("l3:1(size=24MiB) core:14 pu:1");
    add_kind(topology, "8-13", 1);
    add_kind(topology, "0-7", 0);
    machine m;
    machine_describe(&m, topology, unlimited);
    char fastest[32];
    hwloc_bitmap_list_snprintf(fastest, sizeof fastest, m.fastest);
    assert_string_equal(fastest, "8-13");
    assert_int_equal(m.core_kinds, 2);
    assert_thread_counts(m, 2, 6, 14);
    machine_free(&m);
}

static void limits_bound_threads_and_arrays(void **state) {
    (void)state;
    machine m;
    machine_describe(&m, synthetic(two_sockets), (cgroup_limits){2.5, 100 << 20});
    assert_thread_counts(m, 2);
    assert_int_equal(m.largest_bytes, 25 << 20);
    machine_free(&m);
    machine_describe(&m, synthetic(two_sockets), (cgroup_limits){0.5, INFINITY});
    assert_thread_counts(m, 0);
    machine_free(&m);
}

static void measurements_spread_over_whole_cores(void **state) {
    (void)state;
    machine m;
    int cpus[4];
    machine_describe(&m, synthetic("core:3 pu:2"), unlimited);
    assert_int_equal(machine_spread(&m, 3, cpus, 4), 3);
    assert_memory_equal(cpus, ((int[]){3, 4, 0}), 3 * sizeof *cpus);
    assert_int_equal(machine_spread(&m, -1, cpus, 2), 2);
    machine_free(&m);
    machine_describe(&m, synthetic(two_sockets), (cgroup_limits){2.5, INFINITY});
    assert_int_equal(machine_spread(&m, 0, cpus, 4), 2);
    machine_free(&m);
    machine_describe(&m, synthetic(two_sockets), (cgroup_limits){0.5, INFINITY});
    assert_int_equal(machine_spread(&m, 0, cpus, 4), 1);
    machine_free(&m);
}

static void put(const char *folder, const char *name, const char *text) {
    char *path = format_text("%s/%s", folder, name);
    assert_true(file_make_folder(folder) && file_replace_text(path, text));
    free(path);
}

static void the_tightest_cgroup_counts(void **state) {
    (void)state;
    assert_true(isinf(cgroup_read("absent").cpus));

    put("v2/proc/self", "cgroup", "0::/jobs/ours\n");
    put("v2/sys/fs/cgroup/jobs/ours", "cpu.max", "max 100000\n");
    put("v2/sys/fs/cgroup/jobs/ours", "memory.max", "3000\n");
    assert_true(isinf(cgroup_read("v2").cpus));
    put("v2/sys/fs/cgroup/jobs", "cpu.max", "150000 100000\n");
    put("v2/sys/fs/cgroup/jobs", "memory.max", "max\n");
    put("v2/sys/fs/cgroup", "memory.high", "5000\n");
    assert_true(cgroup_read("v2").cpus == 1.5 && cgroup_read("v2").memory_bytes == 3000);

    /* In a container the path is the host's, and the limits are at the top. */
    put("v1/proc/self", "cgroup", "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\n");
    put("v1/sys/fs/cgroup/cpu,cpuacct", "cpu.cfs_quota_us", "-1\n");
    put("v1/sys/fs/cgroup/cpu,cpuacct", "cpu.cfs_period_us", "50000\n");
    assert_true(isinf(cgroup_read("v1").cpus));
    put("v1/sys/fs/cgroup/cpu,cpuacct", "cpu.cfs_quota_us", "200000\n");
    put("v1/sys/fs/cgroup/memory", "memory.limit_in_bytes", "7000\n");
    assert_true(cgroup_read("v1").cpus == 4 && cgroup_read("v1").memory_bytes == 7000);
}

static int allowed_cpus(void) {
    cpu_set_t set;
    assert_int_equal(sched_getaffinity(0, sizeof set, &set), 0);
    return CPU_COUNT(&set);
}

/* Leaves the process on one CPU. */
static void pinning_stays_within_affinity(void **state) {
    (void)state;
    machine whole;
    hwloc_topology_t topology;
    assert_false(hwloc_topology_init(&topology) || hwloc_topology_load(topology));
    machine_describe(&whole, topology, unlimited);
    machine_pin(&whole, true);
    assert_int_equal(allowed_cpus(), 1);
    machine_free(&whole);

    assert_int_equal(this_machine()->cpus, 1);
    assert_thread_counts(*this_machine(), 0);
    machine_pin(this_machine(), false);
    assert_int_equal(allowed_cpus(), 1);
}

static void our_own_load_does_not_count(void **state) {
    (void)state;
    const load_reading before = {100, 50, 10};
    assert_float_equal(load_of_others(before, (load_reading){104, 53, 12}), 0.25, 1e-6);
    assert_float_equal(load_of_others(before, (load_reading){104, 52, 12}), 0, 0);
    assert_float_equal(load_of_others(before, (load_reading){100.1, 50.1, 10}), 0, 0);
}

/* A child that has not been waited for counts as another program. */
static void a_busy_loop_brings_one_warning(void **state) {
    (void)state;
    const load_reading since = load_read();
    if (since.available == 0)
        skip();
    const pid_t child = start_busy_loop();
    usleep(700000);
    FILE *real = stderr;
    char text[1024] = "";
    stderr = fmemopen(text, sizeof text, "w");
    load_warn_if_busy(since, "first");
    load_warn_if_busy(since, "second");
    fclose(stderr);
    stderr = real;
    stop_busy_loop(child);
    assert_contains(text, "this machine is busy");
    assert_null(strstr(text, "second"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(two_sockets_step_at_the_node),
                                       cmocka_unit_test(a_hybrid_measures_on_its_fast_cores),
                                       cmocka_unit_test(limits_bound_threads_and_arrays),
                                       cmocka_unit_test(measurements_spread_over_whole_cores),
                                       cmocka_unit_test(the_tightest_cgroup_counts),
                                       cmocka_unit_test(pinning_stays_within_affinity),
                                       cmocka_unit_test(our_own_load_does_not_count),
                                       cmocka_unit_test(a_busy_loop_brings_one_warning)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
