/* Table files under kills and concurrent writers. */
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>

#include "support/file.h"
#include "tests/tuner/support.h"
#include "tuner/store/table_file.h"

static bool add_entry(const char *path, elt_op op, elt_dtype dtype) {
    elt_plan plan;
    json_t *table = table_new();
    elt_default_plan(op, dtype, ELT_TIER_ACCURATE, &plan);
    table_add(table, "cpu", (entry_key){op, dtype, ELT_TIER_ACCURATE}, &plan,
              (provenance){op, 1, 0, 0});
    const bool fine = table_file_update(path, table);
    json_decref(table);
    return fine;
}

static size_t count_entries(const char *path) {
    elt_table table;
    assert_ok(elt_table_read(path, &table));
    const size_t count = table.entry_count;
    elt_table_free(&table);
    return count;
}

static int status_of_child(void) {
    int status;
    assert_int_not_equal(wait(&status), -1);
    return status;
}

static void writers_lose_nothing_of_each_other(void **state) {
    (void)state;
    enum { OPS = 8 };
    for (elt_dtype dtype = ELT_BF16; dtype <= ELT_F64; dtype++) {
        if (fork() != 0)
            continue;
        for (elt_op op = 1; op <= OPS; op++)
            if (!add_entry("shared.json", op, dtype))
                _exit(1);
        _exit(0);
    }
    for (elt_dtype dtype = ELT_BF16; dtype <= ELT_F64; dtype++)
        assert_int_equal(status_of_child(), 0);
    assert_int_equal(count_entries("shared.json"), OPS * ELT_F64);
}

/* Has the kernel kill the process when it has written a few bytes. */
static json_t *die_while_writing(const char *path, json_t *news) {
    (void)path;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, 20});
    signal(SIGXFSZ, SIG_DFL);
    return news;
}

static void a_kill_in_mid_write_does_no_harm(void **state) {
    (void)state;
    assert_true(add_entry("killed.json", ELT_OP_SIN, ELT_F32));
    if (fork() == 0)
        _exit(file_replace("killed.json", die_while_writing, table_new()));
    assert_int_equal(WTERMSIG(status_of_child()), SIGXFSZ);
    assert_int_equal(count_entries("killed.json"), 1);
    assert_true(add_entry("killed.json", ELT_OP_COS, ELT_F32));
    assert_int_equal(count_entries("killed.json"), 2);
    glob_t leftovers;
    assert_int_equal(glob(".killed.json.*", 0, NULL, &leftovers), GLOB_NOMATCH);
}

static void links_and_permissions_stay(void **state) {
    (void)state;
    assert_true(add_entry("real.json", ELT_OP_SIN, ELT_F32));
    assert_false(chmod("real.json", 0640) || symlink("real.json", "link.json"));
    assert_true(add_entry("link.json", ELT_OP_COS, ELT_F32));
    struct stat info;
    assert_true(lstat("link.json", &info) == 0 && S_ISLNK(info.st_mode));
    assert_true(stat("real.json", &info) == 0 && (info.st_mode & 0777) == 0640);
    assert_int_equal(count_entries("real.json"), 2);
}

static void an_access_control_list_stays(void **state) {
    (void)state;
    /* The kernel's encoding: a version, then a kind with its rights and an id for each item. */
    static const char name[] = "system.posix_acl_access";
    const uint32_t none = UINT32_MAX;
    const uint32_t acl[] = {2,    0x60001, none, 0x60002, 1234, 0x40004,
                            none, 0x60010, none, 0x20,    none};
    assert_true(add_entry("acl.json", ELT_OP_SIN, ELT_F32));
    if (setxattr("acl.json", name, acl, sizeof acl, 0) != 0)
        skip();
    assert_true(add_entry("acl.json", ELT_OP_COS, ELT_F32));
    uint32_t kept[COUNT_OF(acl)];
    assert_int_equal(getxattr("acl.json", name, kept, sizeof kept), sizeof acl);
    assert_memory_equal(kept, acl, sizeof acl);
}

static void an_edited_table_keeps_its_meaning(void **state) {
    (void)state;
    const char *text =
        table_with("{\"OP\": \"Sin\", \"dtype\": \"F32\", \"Stamp\": 12.0,\r\n"
                   " \"bands\": [[0, \"mine\"]]}, " ROW("sin", "f32", "ignored") ", " ROW(
                       "of-a-plugin", "f32", "kept"));
    assert_true(file_replace_text("edited.json", text));
    assert_true(add_entry("edited.json", ELT_OP_COS, ELT_F32));
    elt_table table;
    assert_true(table_file_read("edited.json", &table));
    assert_int_equal(table.entry_count, 3);
    const elt_table_entry *entry =
        table_find(&table, "cpu", (entry_key){ELT_OP_SIN, ELT_F32, ELT_TIER_ACCURATE});
    assert_string_equal(entry->bands[0].variant, "mine");
    assert_int_equal(table_provenance(&table, entry).stamp, 12);
    elt_table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(writers_lose_nothing_of_each_other),
                                       cmocka_unit_test(a_kill_in_mid_write_does_no_harm),
                                       cmocka_unit_test(links_and_permissions_stay),
                                       cmocka_unit_test(an_access_control_list_stays),
                                       cmocka_unit_test(an_edited_table_keeps_its_meaning)};
    return elt_init() || cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
