#include <jansson.h>
#include <math.h>

#include "gate/output/output.h"
#include "support/escape.h"

static json_t *finding_json(const finding *f) {
    const double change = f->timed ? f->change.change : NAN;
    const double margin = f->change.freedom ? estimate_margin(f->change, SHOWN_RISK) : NAN;
    return json_pack("{so ss so so so so so so so}", "name", text_or_null(f->name), "result",
                     outcome_name(f->kind), "detail", text_or_null(f->detail), "base_ns",
                     number_or_null(f->timed ? f->base_ns : NAN), "head_ns",
                     number_or_null(f->base_ns * exp(change)), "change_percent",
                     number_or_null(as_percent(change)), "low_percent",
                     number_or_null(as_percent(change - margin)), "high_percent",
                     number_or_null(as_percent(change + margin)), "visible_percent",
                     number_or_null(f->timed ? as_percent(f->visible) : NAN));
}

void write_json(FILE *to, const comparison *c) {
    json_t *notes = json_array(), *rows = json_array();
    for (size_t i = 0; i < c->note_count; i++)
        json_array_append_new(notes, text_or_null(c->notes[i]));
    for (size_t i = 0; i < c->finding_count; i++)
        json_array_append_new(rows, finding_json(&c->findings[i]));
    json_t *document =
        json_pack("{ss so so so so so}", "verdict", gate_name(comparison_gate(c)), "base",
                  text_or_null(c->base), "head", text_or_null(c->head), "threshold_percent",
                  number_or_null(as_percent(c->threshold)), "notes", notes, "rows", rows);
    put_json(to, document);
}

static const char *junit_element(outcome kind) {
    if (outcome_gate(kind) == GATE_FAILED)
        return "failure";
    return kind == OUTCOME_UNSURE || kind == OUTCOME_SKIPPED ? "skipped" : NULL;
}

static void put_message(FILE *to, const finding *f) {
    fputs(outcome_name(f->kind), to);
    if (f->timed)
        fprintf(to, ", %s", show_change(f->change.change).text);
    if (f->detail) {
        fputs(": ", to);
        put_xml(to, f->detail);
    }
}

static void put_testcase(FILE *to, const finding *f) {
    fputs("    <testcase classname=\"elemtune.compare\" name=\"", to);
    put_xml(to, f->name);
    const char *element = junit_element(f->kind);
    fprintf(to, element ? "\"><%s message=\"" : "\"><%s>", element ? element : "system-out");
    put_message(to, f);
    fprintf(to, "%s</testcase>\n", element ? "\"/>" : "</system-out>");
}

void write_junit(FILE *to, const comparison *c) {
    size_t failures = 0;
    for (size_t i = 0; i < c->finding_count; i++)
        failures += outcome_gate(c->findings[i].kind) == GATE_FAILED;
    fprintf(to,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"elemtune compare\" tests=\"%zu\" failures=\"%zu\" errors=\"0\""
            " skipped=\"%zu\">\n",
            c->finding_count + c->incomparable, failures,
            comparison_count(c, OUTCOME_UNSURE) + comparison_count(c, OUTCOME_SKIPPED) +
                c->incomparable);
    if (c->incomparable)
        put_testcase(to, &(finding){.name = "the two sides can be compared",
                                    .detail = c->notes[0],
                                    .kind = OUTCOME_UNSURE});
    for (size_t i = 0; i < c->finding_count; i++)
        put_testcase(to, &c->findings[i]);
    fputs("    <system-out>", to);
    for (size_t i = 0; i < c->note_count; i++) {
        put_xml(to, c->notes[i]);
        fputc('\n', to);
    }
    fputs("    </system-out>\n  </testsuite>\n</testsuites>\n", to);
}
