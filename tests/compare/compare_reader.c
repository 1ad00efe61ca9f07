/* Result files as the versions of Google Benchmark write them. */
#include <stdlib.h>
#include <string.h>

#include "gate/results/repair.h"
#include "gate/results/result_file.h"
#include "support/memory.h"
#include "support/random.h"
#include "tests/test.h"

#define ROW(name, ns, more) "{\"name\": \"" name "\", \"real_time\": " #ns more "}"

static result_file file;

/* A copy of the first result. */
static benchmark_result parse(const char *rows) {
    result_file_free(&file);
    char *text = format_text("{\n  \"benchmarks\": [\n%s\n  ]\n}\n", rows);
    if (result_file_parse(text, strlen(text), "real_time", &file) != ELT_OK)
        fail_msg("%s in: %s", elt_last_error(), text);
    free(text);
    return file.count ? *file.results : (benchmark_result){.name = ""};
}

static benchmark_result parse_member(const char *key, const char *value) {
    char *rows = format_text("{\n\"name\": \"a\",\n\"%s\": %s,\n\"real_time\": 7,\n\"last\": %s\n}",
                             key, value, value);
    const benchmark_result result = parse(rows);
    free(rows);
    assert_true(result.ns.mean == 7);
    return result;
}

static void numbers_need_not_be_finite(void **state) {
    (void)state;
    static const char *const spellings[] = {"NaN",       "-NaN", "Infinity", "-Infinity",
                                            "nan",       "-nan", "inf",      "-inf",
                                            "-nan(ind)", "1.#J", "-1.#IND",  "INF"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        parse_member("ratio", spellings[i]);
    assert_int_equal(parse(ROW("a", nan, "")).ns.count, 0);
    assert_int_equal(parse(ROW("a", -9223372036854775808, "")).ns.count, 0);
    assert_string_equal(parse(ROW("inf, nan", 1, "")).name, "inf, nan");
}

static void strings_need_not_be_escaped(void **state) {
    (void)state;
    static const char *const names[][2] = {{"\"\x1b[1m\tbold\"", "\x1b[1m\tbold"},
                                           {"\"caf\xe9 caf\xc3\xa9\"", "caf\\xe9 caf\xc3\xa9"},
                                           {"\"\xf0\x9f\"", "\\xf0\\x9f"},
                                           {"\"\x01\\\"a\\\"\\\\\"", "\x01\"a\"\\"},
                                           {"\"two\nlines\"", "two\nlines"},
                                           {"\"C:\\bin\\Release\\\"", "C:\\bin\\Release\\"},
                                           {"\"\\\"", "\\"},
                                           {"\"say \"hi\"\"", "say \"hi\""},
                                           {"\"5\", 7\"\"", "5\", 7\""},
                                           {"\"{\"n\": \"x\"}\"", "{\"n\": \"x\"}"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(parse_member("name", names[i][0]).name, names[i][1]);
    assert_string_equal(parse(ROW("C:\\x \"y\"", 1, ", \"label\": \"\\\"")).name, "C:\\x \"y\"");
    parse_member("a \"counter\"\xb5", "1");
}

static json_t *random_text(random_source *random) {
    static const char *const parts[] = {"\"", "\\", ",", ":",   "}",       "]",
                                        " ",  "\n", "u", "nan", "\xc3\xa9"};
    const char *chosen[3];
    for (size_t i = 0; i < COUNT_OF(chosen); i++)
        chosen[i] = parts[random_below(random, COUNT_OF(parts))];
    return json_sprintf("%s%s%s", chosen[0], chosen[1], chosen[2]);
}

static void valid_json_keeps_its_meaning(void **state) {
    (void)state;
    random_source random = {1};
    for (int trial = 0; trial < 5000; trial++) {
        json_t *key = random_text(&random);
        json_t *json = json_pack("[{so s[oif{so}] so} o n]", json_string_value(key),
                                 random_text(&random), "a", random_text(&random), 1, 1.5, "b",
                                 random_text(&random), "c", random_text(&random), key);
        char *text =
            json_dumps(json, trial % 2 ? JSON_INDENT(1) | JSON_ENSURE_ASCII : JSON_COMPACT);
        size_t length = strlen(text);
        char *repaired = repair_json(text, &length);
        json_t *again = json_loadb(repaired, length, 0, NULL);
        assert_true(json_equal(again, json));
        json_decref(again);
        free(repaired);
        free(text);
        json_decref(json);
    }
}

static void old_statistics_are_known_by_their_suffix(void **state) {
    (void)state;
    benchmark_result r =
        parse(ROW("a", 9, "") "," ROW("a", 11, "") "," ROW("a_mean", 10, "") "," ROW(
            "a_median", 10,
            "") "," ROW("a_stddev", 1,
                        "") ",{\"name\": \"a_BigO\"},{\"name\": \"a_RMS\", \"rms\": 0}");
    assert_int_equal(file.count, 1);
    assert_int_equal(r.ns.count, 2);
    r = parse(ROW("a_mean", 10, ",\"iterations\": 5000") "," ROW("a_stddev", 1, ""));
    assert_string_equal(r.name, "a");
    assert_true(r.ns.mean == 10 && r.ns.deviation == 1 && r.ns.count == 2);
    parse(ROW("a_mean", 1, "") "," ROW("a_stddev", 0, "") "," ROW("a_max", 1, "") "," ROW(
        "a_fast", 2, "") "," ROW("a_fast", 2, ""));
    assert_int_equal(file.count, 2);
    assert_int_equal(file.results[1].ns.count, 2);
    parse(ROW("running", 5, "") "," ROW("running_mean", 9, ""));
    assert_int_equal(file.count, 2);
    parse(ROW("a_mean", 5, ",\"run_type\": \"iteration\"") "," ROW("a_stddev", 9,
                                                                   ",\"run_type\": \"iteration\""));
    assert_int_equal(file.count, 2);
}

static void assert_twins(const char *rows) {
    const benchmark_result first = parse(rows);
    assert_int_equal(file.count, 2);
    assert_true(first.ns.mean == 1 && first.twin == 0 && first.twins == 2);
    assert_true(file.results[1].ns.mean == 9 && file.results[1].twin == 1);
}

static void twins_are_told_apart(void **state) {
    (void)state;
#define FAMILY(ns, index) ROW("a", ns, ",\"family_index\": " #index)
#define INSTANCE(ns, index) \
    ROW("a", ns, ",\"family_index\": 0, \"per_family_instance_index\": " #index)
#define REPETITION(ns, index) ROW("a", ns, ",\"repetition_index\": " #index)
#define OLD(ns) ROW("a", ns, "") "," ROW("a_mean", ns, "") "," ROW("a_stddev", 0, "")
    assert_twins(FAMILY(9, 10) "," FAMILY(1, 2) "," FAMILY(9, 10));
    assert_twins(INSTANCE(1, 0) "," INSTANCE(9, 1));
    assert_twins(REPETITION(1, 0) "," REPETITION(1, 1) "," REPETITION(9, 0));
    assert_twins(OLD(1) "," OLD(9));
}

static void one_failed_repetition_fails_the_benchmark(void **state) {
    (void)state;
    const benchmark_result r =
        parse(ROW("a", 1, "") "," ROW("a", 0, ",\"error_occurred\": true") "," ROW("a", 1, ""));
    assert_true(r.failed && r.ns.count == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_need_not_be_finite),
                                       cmocka_unit_test(strings_need_not_be_escaped),
                                       cmocka_unit_test(valid_json_keeps_its_meaning),
                                       cmocka_unit_test(old_statistics_are_known_by_their_suffix),
                                       cmocka_unit_test(twins_are_told_apart),
                                       cmocka_unit_test(one_failed_repetition_fails_the_benchmark)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
