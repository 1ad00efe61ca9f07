#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gate/output/output.h"
#include "support/escape.h"

enum {
    SHORT_TABLE = 50,
    SAME_ROWS_SHOWN = 10,
    MOST_MARKDOWN_ROWS = 200, /* a comment on a pull request holds 64 KiB */
    WIDEST_NAME = 60
};

typedef struct {
    char base[TIME_TEXT_SIZE], head[TIME_TEXT_SIZE], change[24], interval[64];
} figures;

void format_time(char text[TIME_TEXT_SIZE], double ns) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; unit < 3 && ns >= 1000; unit++)
        ns /= 1000;
    snprintf(text, TIME_TEXT_SIZE, "%.4g %s", ns, units[unit]);
}

static figures figures_of(const finding *f) {
    figures text = {"", "", "", ""};
    if (!f->timed)
        return text;
    const double change = f->change.change, margin = estimate_margin(f->change, SHOWN_RISK);
    format_time(text.base, f->base_ns);
    format_time(text.head, f->base_ns * exp(change));
    snprintf(text.change, sizeof text.change, "%s", show_change(change).text);
    if (isfinite(margin))
        snprintf(text.interval, sizeof text.interval, "%s to %s", show_change(change - margin).text,
                 show_change(change + margin).text);
    return text;
}

static size_t rows_shown(const comparison *c) {
    const size_t same = comparison_count(c, OUTCOME_SAME);
    if (c->finding_count <= SHORT_TABLE || same <= SAME_ROWS_SHOWN)
        return c->finding_count;
    return c->finding_count - same + SAME_ROWS_SHOWN;
}

static void put_rest(FILE *to, const comparison *c, size_t shown) {
    if (shown < c->finding_count)
        fprintf(to, "\n%zu more rows are in the JSON and JUnit reports.\n",
                c->finding_count - shown);
}

static void put_tally(FILE *to, const comparison *c) {
    fprintf(to, "%s at a threshold of %g%%", gate_name(comparison_gate(c)),
            as_percent(c->threshold));
    const char *separator = ": ";
    for (int kind = 0; kind < OUTCOME_COUNT; kind++) {
        const size_t count = comparison_count(c, (outcome)kind);
        if (count) {
            fprintf(to, "%s%zu %s", separator, count, outcome_name((outcome)kind));
            separator = ", ";
        }
    }
    fputc('\n', to);
}

static void put_notes(FILE *to, const comparison *c, const char *indent) {
    fputc('\n', to);
    for (size_t i = 0; i < c->note_count; i++) {
        fputs(indent, to);
        put_printable(to, c->notes[i]);
        fputc('\n', to);
    }
}

static void put_text_row(FILE *to, int width, const char *name, const char *result,
                         const figures *text, const char *detail) {
    char *safe = printable(name);
    fprintf(to, "%-*s  %-17s %9s %9s %8s  %-*s%s", width, safe, result, text->base, text->head,
            text->change, detail ? 18 : 0, text->interval, detail ? "  " : "");
    put_printable(to, detail ? detail : "");
    fputc('\n', to);
    free(safe);
}

void write_text(FILE *to, const comparison *c) {
    const size_t shown = rows_shown(c);
    size_t width = strlen("benchmark");
    for (size_t i = 0; i < shown; i++) {
        const size_t length = strlen(c->findings[i].name);
        width = length > width && length <= WIDEST_NAME ? length : width;
    }
    const figures headings = {"base", "head", "change", "95% interval"};
    put_text_row(to, (int)width, "benchmark", "result", &headings, NULL);
    for (size_t i = 0; i < shown; i++) {
        const finding *f = &c->findings[i];
        const figures text = figures_of(f);
        put_text_row(to, (int)width, f->name, outcome_name(f->kind), &text, f->detail);
    }
    put_rest(to, c, shown);
    put_notes(to, c, "");
    fputs("\nThe comparison ", to);
    fputs(comparison_gate(c) == GATE_INCONCLUSIVE ? "is " : "", to);
    put_tally(to, c);
}

static void put_markdown_row(FILE *to, const finding *f) {
    const figures text = figures_of(f);
    const char *emphasis = outcome_gate(f->kind) == GATE_FAILED ? "**" : "";
    fputs("| ", to);
    put_markdown_code(to, f->name);
    fprintf(to, " | %s%s%s | %s | %s | %s | %s | ", emphasis, outcome_name(f->kind), emphasis,
            text.base, text.head, text.change, text.interval);
    if (f->detail)
        put_markdown_code(to, f->detail);
    fputs(" |\n", to);
}

void write_markdown(FILE *to, const comparison *c) {
    const size_t shown = rows_shown(c) < MOST_MARKDOWN_ROWS ? rows_shown(c) : MOST_MARKDOWN_ROWS;
    fputs("### Comparison ", to);
    put_tally(to, c);
    fputs("\n| Benchmark | Result | Base | Head | Change | 95% interval | Detail |\n"
          "|---|---|--:|--:|--:|---|---|\n",
          to);
    for (size_t i = 0; i < shown; i++)
        put_markdown_row(to, &c->findings[i]);
    put_rest(to, c, shown);
    put_notes(to, c, "    "); /* a code block, as notes quote names */
}
