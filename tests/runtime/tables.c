/* How a table's text is read, and which variants it may choose. */
#include <ctype.h>
#include <sched.h>
#include <stdlib.h>

#include "runtime/registry/rules.h"
#include "runtime/table/table.h"
#include "tests/runtime/marks.h"
#include "tests/runtime/support.h"

#define BANDS                                               \
    "{\"op\": \"mark\", \"dtype\": \"f32\", \"bands\": [\n" \
    "{\"from\": 0, \"variant\": \"two\"},\n"                \
    "{\"from\": 10, \"variant\": \"one\", \"runner_up\": \"two\", \"margin_permille\": 125}]}"

static elt_op mark;

static int mark_in_tier(size_t n, elt_tier tier) {
    float x[16] = {0}, y[16] = {0};
    elt_call call = make_call(mark, n, ELT_F32, x, ELT_F32, y);
    call.tier = tier;
    assert_ok(elt_apply(&call));
    return (int)y[0];
}

static int mark_at(size_t n) { return mark_in_tier(n, ELT_TIER_ACCURATE); }

#define MARK_TABLE(variant) checked_table(mark, variant, ROW("mark", "f32", variant))
#define BANDS_TABLE checked_table(mark, "one", BANDS)

static void a_plugins_row_needs_the_plugin_and_a_check(void **state) {
    (void)state;
    assert_ok(load_text(table_with(BANDS "," ROW("sin", "f32", "scalar"))));
    const elt_explanation before = explain(ELT_OP_SIN, ELT_F32, 1);
    assert_string_equal(before.source, "table");
    assert_contains(before.notes, "mark on f32 (accurate): the op is not registered");

    assert_ok(elt_register_plugin(&marks));
    assert_ok(elt_find_op("mark", &mark));
    assert_int_equal(mark_at(10), 2);
    assert_contains(explain(mark, ELT_F32, 10).notes, "'two' is compiled into the program");
    assert_ok(load_text(checked_table(mark, "three", BANDS)));
    assert_int_equal(mark_at(10), 2);

    assert_ok(load_text(BANDS_TABLE));
    assert_int_equal(mark_at(9), 2);
    assert_int_equal(mark_at(10), 1);
    const elt_explanation after = explain(mark, ELT_F32, 10);
    assert_string_equal(after.table, "(memory)");
    assert_string_equal(after.runner_up, "two");
    assert_true(after.margin == 0.125);
    assert_null(strstr(after.notes, "mark on f32"));
}

static void loads_the_same(const char *text) {
    char *copy = strdup(text);
    assert_ok(load_text(table_with("")));
    assert_int_equal(mark_at(10), 2);
    assert_ok(load_text(copy));
    assert_int_equal(mark_at(10), 1);
    free(copy);
}

static void resaved_tables_load_the_same(void **state) {
    (void)state;
    char text[8192] = "\xef\xbb\xbf\r\n", *end = text + strlen(text);
    for (const char *c = BANDS_TABLE; *c; c++)
        end += *c == '\n' ? sprintf(end, "\r\n\r\n") : sprintf(end, "%c", toupper(*c));
    loads_the_same(text);

    json_t *json = json_loads(BANDS_TABLE, 0, NULL);
    json_object_set_new(json, "comment", json_real(0.5));
    char *sorted = json_dumps(json, JSON_SORT_KEYS | JSON_INDENT(8));
    loads_the_same(sorted);
    free(sorted);
    json_decref(json);
}

static void refused_with(const char *from, const char *to, const char *reason) {
    const char *good = BANDS_TABLE, *at = strstr(good, from);
    assert_non_null(at);
    char text[4096];
    snprintf(text, sizeof text, "%.*s%s%s", (int)(at - good), good, to, at + strlen(from));
    assert_fails(load_text(text), ELT_ERROR_TABLE, reason);
}

static void a_faulty_table_changes_nothing(void **state) {
    (void)state;
    assert_ok(load_text(MARK_TABLE("three")));
    refused_with("elemtune-table", "other", "not a table");
    refused_with("\"version\": 1", "\"version\": 2", "format version is 2");
    refused_with("\"version\": 1", "\"version\": 1, \"version\": 1", "duplicate");
    refused_with("\"arch\": \"", "\"arch\": \"z", "its arch is 'z");
    refused_with("\"isa\": \"", "\"isa\": \"far-too-long-to-be-one", "too long");
    refused_with("\"entries\"", "\"rows\"", "\"entries\" must be an array");
    refused_with("\"bands\"", "\"bends\"", "entry 1: \"bands\"");
    refused_with("\"from\": 0", "\"from\": 1", "band 1: \"from\" must start at 0");
    refused_with("\"from\": 10", "\"from\": 0", "band 2: \"from\" must start at 0 and rise");
    refused_with("\"from\": 10", "\"from\": -1", "whole number");
    refused_with("\"from\": 10", "\"from\": 1.5", "whole number");
    refused_with("\"from\": 10", "\"from\": 10, \"threads\": 0", "\"threads\"");
    refused_with("\"code\": \"", "\"code\": \"0", "\"code\" must have 16 hexadecimal digits");
    refused_with("\"variant\": \"one\"", "\"variant\": 1", "\"variant\" must be a string");

    const char *good = BANDS_TABLE;
    for (size_t length = 0; length < strlen(good); length++)
        assert_int_equal(elt_load_table_memory(good, length), ELT_ERROR_TABLE);
    assert_fails(elt_load_table_memory(good, ELT_MAX_TABLE_BYTES + 1), ELT_ERROR_TABLE, "limit");
    assert_int_equal(mark_at(1), 3);
}

static void row_is_passed_over(const char *row, const char *reason) {
    char rows[512];
    snprintf(rows, sizeof rows, "%s, %s", row, ROW("sin", "f32", "scalar"));
    assert_ok(load_text(table_with(rows)));
    assert_int_equal(mark_at(1), 2);
    assert_string_equal(explain(mark, ELT_F32, 1).source, "default");
    assert_contains(explain(mark, ELT_F32, 1).notes, reason);
    assert_string_equal(explain(ELT_OP_SIN, ELT_F32, 1).variant, "scalar");
}

static void a_bad_row_costs_only_itself(void **state) {
    (void)state;
    row_is_passed_over(ROW("mark", "f32", "nine"), "'nine' is not registered");
    row_is_passed_over(ROW("mark", "f31", "one"), "the dtype is not registered");
    row_is_passed_over(ROW("mark", "f32", "four"), "does not serve this tier");
    row_is_passed_over("{\"op\": \"mark\", \"dtype\": \"f32\", \"bands\": [{\"from\": 0, "
                       "\"variant\": \"one\"}, {\"from\": 8, \"variant\": \"three\"}]}",
                       "gives other bits");
    row_is_passed_over(
        "{\"op\": \"mark\", \"dtype\": \"f32\", \"device\": \"gpu\", \"bands\": [[0, \"one\"]]}",
        "its device must be cpu, or cuda: or offload:");
}

static void a_misspelt_key_is_noted(void **state) {
    (void)state;
    assert_ok(load_text(BANDS_TABLE));
    assert_null(strstr(explain(mark, ELT_F32, 1).notes, "the key"));
    assert_ok(load_text(table_with("{\"op\": \"sin\", \"dtype\": \"f32\", \"teir\": \"fast\", "
                                   "\"bands\": [[0, \"scalar\"]]}")));
    assert_contains(explain(mark, ELT_F32, 1).notes, "passed over the key \"teir\" in (memory)");
    assert_ok(load_text(table_with("{\"op\": \"sin\", \"dtype\": \"f32\", \"bands\": [{\"from\": "
                                   "0, \"variant\": \"scalar\", \"thread\": 2}]}")));
    assert_contains(explain(mark, ELT_F32, 1).notes, "passed over the key \"thread\"");
}

static void the_calls_own_row_is_noted_among_many(void **state) {
    (void)state;
    char rows[3800] = "", *end = rows;
    for (int i = 0; i < 68; i++)
        end += sprintf(end, "{\"op\":\"other%d\",\"dtype\":\"f32\",\"bands\":[[0,\"v\"]]},", i);
    sprintf(end, ROW("sin", "f32", "nine"));
    assert_ok(load_text(table_with(rows)));
    const char *notes = explain(ELT_OP_SIN, ELT_F32, 1).notes;
    assert_contains(notes, "...\n");
    assert_contains(notes, "'nine' is not registered");
}

static void tiers_take_only_what_they_allow(void **state) {
    (void)state;
    assert_ok(load_text(MARK_TABLE("three")));
    assert_int_equal(mark_in_tier(1, ELT_TIER_FAST), 4);
    assert_int_equal(mark_in_tier(1, ELT_TIER_REPRODUCIBLE), 2);
    assert_ok(load_text(MARK_TABLE("one")));
    assert_int_equal(mark_in_tier(1, ELT_TIER_REPRODUCIBLE), 1);
}

static void a_pin_outranks_the_table(void **state) {
    (void)state;
    assert_ok(elt_pin(mark, ELT_F32, "three"));
    assert_ok(load_text(BANDS_TABLE));
    assert_int_equal(mark_at(10), 3);
    assert_string_equal(explain(mark, ELT_F32, 10).source, "pin");
    assert_ok(elt_pin(mark, ELT_F32, "four"));
    assert_int_equal(mark_at(10), 1);
    assert_ok(elt_pin(mark, ELT_F32, NULL));
    assert_string_equal(explain(mark, ELT_F32, 10).source, "table");
}

static void a_band_may_keep_the_default(void **state) {
    (void)state;
    cpu_set_t cpus;
    assert_int_equal(sched_getaffinity(0, sizeof cpus, &cpus), 0);
    for (size_t n = 1; n < 1 << 30; n *= 3) {
        assert_ok(load_text(table_with("")));
        const char *untuned = explain(ELT_OP_SIN, ELT_F32, n).variant;
        assert_ok(load_text(table_with("{\"op\": \"sin\", \"dtype\": \"f32\", \"bands\": "
                                       "[[0, \"default\"], [1000, \"Default\", 2]]}")));
        assert_ok(elt_set_threads(2));
        const elt_explanation kept = explain(ELT_OP_SIN, ELT_F32, n);
        assert_ok(elt_set_threads(1));
        assert_string_equal(kept.variant, untuned);
        assert_string_equal(kept.source, "table");
        assert_int_equal(kept.threads, n < 1000 || CPU_COUNT(&cpus) == 1 ? 1 : 2);
    }
}

static void defaults_keep_one_algorithm_on_the_widest_isa(void **state) {
    (void)state;
    assert_ok(load_text(table_with("")));
    for (elt_op op = 1; op < mark; op++) {
        for (elt_dtype dtype = ELT_BF16; dtype <= ELT_C128; dtype++) {
            if (!elt_first_variant(op, dtype))
                continue;
            const elt_variant *small = elt_variant_named(op, dtype, explain(op, dtype, 1).variant);
            for (size_t n = 1; n < (size_t)1 << 40; n *= 7) {
                const elt_variant *v = elt_variant_named(op, dtype, explain(op, dtype, n).variant);
                assert_int_equal(v->def.isa, elt_get_settings()->widest_isa);
                assert_true(elt_same_bits(v, small));
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plugins_row_needs_the_plugin_and_a_check),
        cmocka_unit_test(resaved_tables_load_the_same),
        cmocka_unit_test(a_faulty_table_changes_nothing),
        cmocka_unit_test(a_bad_row_costs_only_itself),
        cmocka_unit_test(a_misspelt_key_is_noted),
        cmocka_unit_test(the_calls_own_row_is_noted_among_many),
        cmocka_unit_test(tiers_take_only_what_they_allow),
        cmocka_unit_test(a_pin_outranks_the_table),
        cmocka_unit_test(a_band_may_keep_the_default),
        cmocka_unit_test(defaults_keep_one_algorithm_on_the_widest_isa)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
