/* The verdict that findings add up to, and names that stay text in every report. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "gate/output/output.h"
#include "support/escape.h"
#include "support/memory.h"
#include "support/random.h"
#include "tests/test.h"

static const char awkward[] = "BM<a&b>|`x` \"@all\"\n\x1b[2J\xc3\xa9";

static void add(comparison *c, outcome kind, const char *name, double change) {
    finding *f = comparison_add(c, kind, format_text("%s", name), format_text("%s", name));
    f->timed = true;
    f->base_ns = 100;
    f->change = (estimate){change, 0.001, 9};
}

static char *render(void (*write)(FILE *, const comparison *), const char *name) {
    comparison c = {.base = name, .head = name, .threshold = 0.03};
    add(&c, OUTCOME_SLOWER, name, 0.1);
    comparison_finish(&c);
    char *text;
    size_t size;
    FILE *to = open_memstream(&text, &size);
    write(to, &c);
    fclose(to);
    comparison_free(&c);
    return text;
}

static void assert_shows(void (*write)(FILE *, const comparison *), const char *wanted) {
    char *text = render(write, awkward);
    if (!strstr(text, wanted) || strchr(text, '\x1b'))
        fail_msg("expected %s in:\n%s", wanted, text);
    free(text);
}

static void names_stay_text(void **state) {
    (void)state;
    assert_shows(write_text, "\nBM<a&b>|`x` \"@all\"\\x0a\\x1b[2J\xc3\xa9 ");
    assert_shows(write_markdown,
                 "\n| `` BM<a&b>\\|`x` \"@all\"\\x0a\\x1b[2J\xc3\xa9 `` | **slower");
    assert_shows(write_json, "\"name\": \"BM<a&b>|`x` \\\"@all\\\"\\n\\u001B[2J\xc3\xa9\"");
    assert_shows(write_junit,
                 "name=\"BM&#60;a&#38;b&#62;|`x` &#34;@all&#34;\\x0a\\x1b[2J\xc3\xa9\"");
}

static size_t occurrences(const char *text, char wanted) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

static void assert_same_shape(void (*write)(FILE *, const comparison *), const char *name,
                              char structural) {
    char *plain = render(write, "plain"), *odd = render(write, name);
    assert_int_equal(occurrences(odd, structural), occurrences(plain, structural));
    json_t *as_utf8 = json_string(odd);
    assert_non_null(as_utf8);
    json_decref(as_utf8);
    free(plain);
    free(odd);
}

static void any_bytes_leave_the_reports_well_formed(void **state) {
    (void)state;
    random_source random = {1};
    for (int trial = 0; trial < 500; trial++) {
        char name[12] = "";
        for (size_t i = 0; i < sizeof name - 1; i++)
            name[i] = (char)(1 + random_below(&random, trial % 2 ? 127 : 255));
        assert_same_shape(write_text, name, '\n');
        assert_same_shape(write_markdown, name, '\n');
        assert_same_shape(write_junit, name, '<');
        assert_same_shape(write_junit, name, '"');
        char *text = render(write_json, name);
        json_t *json = json_loads(text, 0, NULL);
        assert_non_null(json);
        json_decref(json);
        free(text);
    }
}

static void characters_that_xml_forbids_are_spelt_out(void **state) {
    (void)state;
    char *text = printable("a\xef\xbf\xbf\xc2\x9bz");
    assert_string_equal(text, "a\\xef\\xbf\\xbf\\xc2\\x9bz");
    free(text);
}

static void only_some_outcomes_fail_and_the_worst_come_first(void **state) {
    (void)state;
    comparison c = {0};
    for (int kind = OUTCOME_SAME; kind >= OUTCOME_UNUSED_SLOWER; kind--)
        add(&c, (outcome)kind, "noted", 0.9);
    assert_int_equal(comparison_gate(&c), GATE_PASSED);
    add(&c, OUTCOME_UNSURE, "unsure", 0.5);
    assert_int_equal(comparison_gate(&c), GATE_INCONCLUSIVE);
    add(&c, OUTCOME_SLOWER, "a little", 0.05);
    add(&c, OUTCOME_SLOWER, "a lot", 0.2);
    assert_int_equal(comparison_gate(&c), GATE_FAILED);
    comparison_finish(&c);
    assert_string_equal(c.findings[0].name, "a lot");
    assert_string_equal(c.findings[1].name, "a little");
    assert_string_equal(c.findings[2].name, "unsure");
    comparison_free(&c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(any_bytes_leave_the_reports_well_formed),
        cmocka_unit_test(characters_that_xml_forbids_are_spelt_out),
        cmocka_unit_test(only_some_outcomes_fail_and_the_worst_come_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
