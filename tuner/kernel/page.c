#include "tuner/kernel/page.h"

#include "support/html.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/messages.h"
#include "tuner/report/chart.h"
#include "tuner/strategy/importance.h"

enum {
    LEFT = 36,
    TOP = 20,
    WIDTH = 364,
    HEIGHT = 160,
    BOTTOM = TOP + HEIGHT,
    MOST_DOTS = 1500,
    BAR = 200
};

static void write_gains(FILE *page, const journal *j, const json_t *rows) {
    fputs("<h2>Gain over the default</h2>\n<div class=card><table><tr><th>shape<th>variant<th>gain"
          "<th>95% interval<th>default, &micro;s<th>serves\n",
          page);
    for (size_t shape = 0; shape < j->shapes->count; shape++) {
        const json_t *row = json_array_get(rows, shape),
                     *interval = json_object_get(row, "interval");
        html(page, "<tr><td>%s<td>%s", name_shape(&j->shapes->at[shape]).text,
             json_text_at(row, "variant"));
        fprintf(page, "<td>%.2fx<td>%.2f to %.2f<td>%.4g<td>%s\n", json_number_at(row, "gain"),
                json_number_value(json_array_get(interval, 0)),
                json_number_value(json_array_get(interval, 1)),
                json_number_at(row, "default_ns") * 1e-3,
                json_is_true(json_object_get(row, "general")) ? "shapes near it too"
                                                              : "this shape alone");
    }
    fputs("</table></div>\n", page);
}

static double x_of(const journal *j, size_t tried) {
    return LEFT + WIDTH * (double)(tried + 1) / (double)j->outcomes.count;
}

static void draw_axes(FILE *page, const journal *j, double top, double step) {
    fprintf(page, "<text class=y x=%d y=9>gain</text>", LEFT - 5);
    for (long i = 0; i <= lround(top / step); i++) {
        const double gain = (double)i * step, y = BOTTOM - HEIGHT * gain / top;
        fprintf(page, "<line x1=%d x2=%d y1=%.1f y2=%.1f /><text class=y x=%d y=%.1f>%g</text>",
                LEFT, LEFT + WIDTH, y, y, LEFT - 5, y + 3, gain);
    }
    const size_t every = (size_t)fmax(1, chart_grid_step((double)j->outcomes.count));
    for (size_t count = every; count <= j->outcomes.count; count += every)
        fprintf(page, "<text x=%.1f y=%d>%zu</text>", x_of(j, count - 1), BOTTOM + 15, count);
    fprintf(page, "<text x=%d y=%d>settings tried</text>\n", LEFT + WIDTH / 2, BOTTOM + 28);
}

/* A dot for each trial, and a line along the best so far. */
static void draw_progress(FILE *page, const journal *j, size_t shape) {
    size_t fastest;
    journal_fastest(j, shape, &fastest, 1);
    const double room = fmin(1.03 / journal_time(j, fastest, shape), 1e9),
                 step = chart_grid_step(room), top = step * ceil(room / step);
    fprintf(page, "<svg role=img viewBox='0 0 %d %d' aria-label='progress of the search'>",
            LEFT + WIDTH + 12, BOTTOM + 32);
    draw_axes(page, j, top, step);
    for (size_t tried = 0; tried < j->outcomes.count; tried += 1 + j->outcomes.count / MOST_DOTS) {
        const double gain = 1 / journal_time(j, tried, shape);
        SCOPED char *setting = setting_text(&j->kernel->space.knobs, j->outcomes.settings[tried]);
        fprintf(page, "<circle class=%s cx=%.1f cy=%.1f r=2><title>%.2fx: ", gain > 0 ? "c1" : "c4",
                x_of(j, tried), BOTTOM - HEIGHT * gain / top, gain);
        html(page, "%s</title></circle>\n", setting);
    }
    fprintf(page, "<path class=front d='M%.1f %.1f", x_of(j, 0), BOTTOM - HEIGHT / top);
    double best = 1;
    for (size_t tried = 1; tried < j->outcomes.count; tried++)
        if (journal_time(j, tried, shape) < best) {
            best = journal_time(j, tried, shape);
            fprintf(page, "H%.1fV%.1f", x_of(j, tried), BOTTOM - HEIGHT / best / top);
        }
    fprintf(page, "H%d' /></svg>\n", LEFT + WIDTH);
}

static void write_importance(FILE *page, const journal *j, size_t shape) {
    const knob_list *knobs = &j->kernel->space.knobs;
    SCOPED double *shares = allocate(knobs->count, sizeof *shares);
    knob_importance(knobs, &j->outcomes, shape, shares);
    fputs("<table><tr><th>knob<th>how much it mattered\n", page);
    for (size_t i = 0; i < knobs->count; i++) {
        html(page, "<tr><td>%s", knobs->items[i].name);
        fprintf(page, "<td><i class=c1 style='width:%.0fpx'></i>%.0f%%\n", BAR * shares[i],
                100 * shares[i]);
    }
    fputs("</table>\n", page);
}

static void write_search(FILE *page, const journal *j) {
    fputs("<h2>The search</h2>\n<p>Each dot is a setting, as it was first timed; those on the "
          "floor were "
          "left out. The line is the best so far. A knob's share is of the differences in "
          "time.</p>\n<div class=cards>\n",
          page);
    for (size_t shape = 0; shape < j->shapes->count; shape++) {
        html(page, "<div class=card><h3>%s</h3>\n", name_shape(&j->shapes->at[shape]).text);
        draw_progress(page, j, shape);
        write_importance(page, j, shape);
        fputs("</div>\n", page);
    }
    fputs("</div>\n", page);
}

static void write_failures(FILE *page, const journal *j) {
    const char *setting;
    json_t *reason;
    fputs("<h2>Left out</h2>\n<div class=card><table>\n", page);
    json_object_foreach(j->failures, setting, reason) {
        html(page, "<tr><td>%s<td class=bad>%s\n", setting,
             json_is_string(reason) ? json_string_value(reason) : "");
    }
    fputs("</table></div>\n", page);
}

char *kernel_page(const journal *j, const json_t *rows, const char *machine_name) {
    const kernel_description *k = j->kernel;
    char *text = NULL;
    size_t length;
    FILE *page = open_memstream(&text, &length);
    if (!page)
        exit(cli_error("out of memory"));
    SCOPED char *usual = setting_text(&k->space.knobs, k->default_setting);
    fprintf(
        page,
        "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
        "<meta name=viewport content='width=device-width,initial-scale=1'>\n<style>\n%s</style>\n",
        html_style);
    html(page, "<title>%s</title>\n<h1>%s</h1>\n<p>%s. The default is %s.", k->name, k->name,
         machine_name, usual);
    fprintf(page, " Settings tried on all these shapes: %zu of %zu.</p>\n", j->outcomes.count,
            k->space.count);
    write_gains(page, j, rows);
    if (j->outcomes.count > 1)
        write_search(page, j);
    if (json_object_size(j->failures) > 0)
        write_failures(page, j);
    fclose(page);
    return text;
}
