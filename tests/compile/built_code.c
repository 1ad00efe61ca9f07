/* From a source, through the cache, into the kernel store, and back into a process. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure/shim.h"
#include "measure/spawn.h"
#include "runtime/table/kernel_store.h"
#include "support/file.h"
#include "support/memory.h"
#include "tests/test.h"
#include "tuner/compile/cache.h"
#include "tuner/compile/compile.h"

static char work[] = "/tmp/elemtune-test.XXXXXX";
static const char *command[] = {NULL, "-shared", "-fPIC", NULL};
static char *store;

static compile_job job_for(uint64_t key, const char *text) {
    return (compile_job){.key = key, .command = command, .text = text, .extension = ".c"};
}

/* Gives the stored file. */
static char *publish_seven(uint64_t key) {
    compile_job job = job_for(7, "int answer = 7;");
    assert_int_equal(compile_all(&job, 1, INFINITY), ISOLATION_DONE);
    assert_true(kernel_store_publish(store, key, job.path));
    compile_job_release(&job);
    char name[ELT_STORED_NAME_SIZE];
    elt_stored_name(key, name);
    return format_text("%s/%s", store, name);
}

static void assert_refused(uint64_t key, const char *reason) {
    elt_notes notes = {0};
    assert_null(elt_load_stored(key, "answer", NULL, &notes));
    assert_non_null(strstr(notes.text, reason));
}

static void each_job_has_its_own_outcome(void **state) {
    (void)state;
    compile_job jobs[] = {job_for(1, "int a;"), job_for(2, "#error too wide"),
                          job_for(3, "int b;")};
    assert_int_equal(compile_all(jobs, COUNT_OF(jobs), INFINITY), ISOLATION_DONE);
    assert_true(jobs[0].path && !jobs[1].path && jobs[2].path && !jobs[2].error);
    char *summary = compile_error_summary(jobs[1].error);
    assert_non_null(strstr(summary, "too wide"));
    free(summary);
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        compile_job_release(&jobs[i]);
}

static void the_cache_spares_the_compiler_unless_it_is_damaged(void **state) {
    (void)state;
    compile_job first = job_for(4, "int a;"), again = job_for(4, "not C");
    compile_all(&first, 1, INFINITY);
    compile_all(&again, 1, INFINITY);
    assert_string_equal(first.path, again.path);
    compile_job_release(&again);
    assert_int_equal(truncate(first.path, 1000), 0);
    compile_all(&again, 1, INFINITY);
    assert_non_null(again.error);
    compile_job_release(&again);
    compile_job_release(&first);
}

static void a_batch_ends_what_hangs_and_keeps_what_is_done(void **state) {
    (void)state;
    char *const sleep[] = {"/bin/sleep", "100", NULL}, *const fail[] = {"/bin/false", NULL};
    batched programs[] = {{sleep, "/dev/null", 0}, {fail, "/dev/null", 0}};
    assert_int_equal(spawn_batch(programs, 2, 1, work, (isolation_limits){INFINITY, 0.3}),
                     ISOLATION_DONE);
    assert_int_equal(programs[0].status, SPAWN_HUNG);
    assert_int_equal(spawn_batch(programs, 2, 2, work, (isolation_limits){shim_now() + 1e9, 100}),
                     ISOLATION_STOPPED);
    assert_int_equal(programs[0].status, SPAWN_UNFINISHED);
    assert_int_equal(WEXITSTATUS(programs[1].status), 1);
}

static void a_published_object_loads_under_its_key_alone(void **state) {
    (void)state;
    char *path = publish_seven(10), name[ELT_STORED_NAME_SIZE];
    elt_notes notes = {0};
    const int *answer = elt_load_stored(10, "answer", NULL, &notes);
    assert_true(answer && *answer == 7 && notes.length == 0);
    assert_refused(11, "no usable");
    elt_stored_name(11, name);
    char *other = format_text("%s/%s", store, name);
    assert_int_equal(rename(path, other), 0);
    assert_refused(11, "damaged");
    free(other);
    free(path);
}

static void what_is_damaged_or_open_to_others_is_refused(void **state) {
    (void)state;
    char *path = publish_seven(20);
    assert_int_equal(chmod(path, 0664), 0);
    assert_refused(20, "others can write");
    assert_int_equal(chmod(path, 0644) | chmod(store, 0777), 0);
    assert_refused(20, "passed over the kernel store");
    assert_null(kernel_store_open(NULL));
    assert_int_equal(chmod(store, 0755) | truncate(path, 4096), 0);
    assert_refused(20, "damaged");
    if (chown(path, 54321, (gid_t)-1) == 0)
        assert_refused(20, "neither this user nor root");
    free(path);
}

static void a_store_lies_beside_its_tables(void **state) {
    (void)state;
    char folder[PATH_MAX];
    assert_true(elt_store_for_table("/opt/share/elemtune/tables/a.json", folder));
    assert_string_equal(folder, "/opt/share/elemtune/kernels");
    assert_true(elt_store_for_table("/opt/elemtune/tables-old/a.json", folder));
    assert_string_equal(folder, store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_job_has_its_own_outcome),
        cmocka_unit_test(the_cache_spares_the_compiler_unless_it_is_damaged),
        cmocka_unit_test(a_batch_ends_what_hangs_and_keeps_what_is_done),
        cmocka_unit_test(a_published_object_loads_under_its_key_alone),
        cmocka_unit_test(what_is_damaged_or_open_to_others_is_refused),
        cmocka_unit_test(a_store_lies_beside_its_tables),
    };
    if (!(command[0] = find_compiler("cc")) || !mkdtemp(work))
        return 77;
    umask(0); /* the store must be trusted whatever this is */
    setenv("XDG_DATA_HOME", work, 1);
    setenv("XDG_CACHE_HOME", work, 1);
    store = kernel_store_open(NULL);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cache_remove_scratch(work);
    return failures;
}
