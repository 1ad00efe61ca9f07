#include "tuner/report/card.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/html.h"
#include "support/json.h"
#include "support/memory.h"
#include "tuner/report/chart.h"
#include "tuner/report/sweep_plot.h"
#include "tuner/search/survey.h"

#define COPY_ELEMENT_BYTES 8 /* the ceiling reads and writes floats */

static const json_t *variant_at(const card *c, size_t v) {
    return v < MAX_CANDIDATES ? json_array_get(json_object_get(c->cell, "variants"), v) : NULL;
}

static const char *name_at(const card *c, size_t v) {
    return json_text_at(variant_at(c, v), "name");
}

static bool has_sweep(const card *c) { return json_object_get(c->cell, "sweep_elements"); }

static const char *colour(size_t number) {
    static const char *const colours[] = {"c0", "c1", "c2", "c3", "c4",
                                          "c5", "c6", "c7", "c8", "c9"};
    return colours[number % (sizeof colours / sizeof *colours)];
}

/* A sweep has too many variants to tell apart, so only those of the bands get colours. */
static const char *style_of(const card *c, const char *variant) {
    if (has_sweep(c)) {
        for (size_t band = 0; band < c->served.count; band++)
            if (strcasecmp(c->served.at[band].variant, variant) == 0)
                return colour(band + 1);
        return "crowd";
    }
    for (size_t v = 0; variant_at(c, v); v++)
        if (strcasecmp(name_at(c, v), variant) == 0)
            return colour(v);
    return "other";
}

static double element_bytes(const card *c) {
    return fmax(json_number_at(c->cell, "element_bytes"), 1);
}

static double in_cache_ns(const card *c, const char *variant) {
    const curve line = curve_of(c->rows, variant);
    const double speed = curve_near(&line, IN_CACHE_LENGTH);
    return speed > 0 ? element_bytes(c) / speed : 0;
}

headline card_headline(const card *c) {
    size_t band = c->served.count - 1;
    while (c->served.at[band].from > IN_CACHE_LENGTH)
        band--;
    const double ns = in_cache_ns(c, c->served.at[band].variant);
    if (c->served.fault)
        return (headline){.ns = ns};
    if (c->served.keeps_default)
        return (headline){1, 1, ns};
    return (headline){json_number_at(c->cell, "gain"), json_number_at(c->cell, "best_gain"), ns};
}

/* A copy that moves as many bytes as the op does. */
static curve ceiling_of(const card *c) {
    curve line = curve_of(c->ceiling_rows, "memcpy");
    for (size_t i = 0; i < line.count; i++)
        line.points[i].n *= COPY_ELEMENT_BYTES / element_bytes(c);
    return line;
}

static void draw_curves(const chart *drawing, const card *c, bool of_the_crowd) {
    for (size_t v = 0; variant_at(c, v); v++) {
        const curve line = curve_of(c->rows, name_at(c, v));
        const char *style = style_of(c, name_at(c, v));
        if ((strcmp(style, "crowd") == 0) == of_the_crowd)
            chart_curve(drawing, &line, name_at(c, v), style);
    }
}

static void write_chart(FILE *page, const card *c, const char *title) {
    const elt_table_band *bands = c->served.at, *last = &bands[c->served.count - 1];
    double peak = 0, last_n = 1.5 * (double)last->from;
    for (size_t v = 0; variant_at(c, v); v++) {
        const curve line = curve_of(c->rows, name_at(c, v));
        peak = fmax(peak, curve_peak(&line));
        last_n = fmax(last_n, line.count ? line.points[line.count - 1].n : 0);
    }
    if (peak == 0) {
        fputs(c->had_other_code ? "<p>The stored timings are of other code, and are left out.</p>\n"
                                : "<p>No timings were kept for this entry.</p>\n",
              page);
        return;
    }
    const curve ceiling = ceiling_of(c);
    const double lowest_ceiling = curve_near(&ceiling, last_n); /* shown if it is within sight */
    const chart drawing = chart_open(page, title, last_n,
                                     lowest_ceiling < 2 * peak ? fmax(peak, lowest_ceiling) : peak);
    chart_curve(&drawing, &ceiling, "memcpy", "ceiling");
    draw_curves(&drawing, c, true);
    draw_curves(&drawing, c, false);
    for (const elt_table_band *band = bands; band <= last; band++)
        chart_band(&drawing, (double)band->from, band < last ? (double)band[1].from : INFINITY,
                   band->threads, band->variant, style_of(c, band->variant));
    chart_close(&drawing);
}

static void write_key(FILE *page, const card *c, const char *variant) {
    html(page, "<tr><td><i class=%s></i>%s", style_of(c, variant), variant);
}

static void write_bands(FILE *page, const card *c) {
    fprintf(page, "<table><tr><th>%s<th>from<th>runner-up\n",
            c->served.keeps_default ? "default" : "chosen");
    for (size_t i = 0; i < c->served.count; i++) {
        const elt_table_band *band = &c->served.at[i];
        write_key(page, c, band->variant);
        if (band->threads > 1)
            fprintf(page, " &times;%d", band->threads);
        fprintf(page, "<td>%zu<td>", band->from);
        if (band->runner_up) {
            put_xml(page, band->runner_up);
            fprintf(page, " <small>%+.0f%%</small>", band->margin_permille / 10.0);
        }
        fputc('\n', page);
    }
    fputs("</table>\n", page);
}

static void write_variant(FILE *page, const card *c, const json_t *variant) {
    const char *name = json_text_at(variant, "name");
    write_key(page, c, name);
    const bool passed = json_is_true(json_object_get(variant, "passed"));
    const double sweep_ns = json_number_at(variant, "sweep_ns");
    if (!passed && !(sweep_ns > 0 && json_object_get(variant, "max_ulp"))) {
        html(page, "<td colspan=3 class=bad>left out: %s\n", json_text_at(variant, "failure"));
        return;
    }
    const double ns = has_sweep(c) ? sweep_ns / fmax(json_number_at(c->cell, "sweep_elements"), 1)
                                   : in_cache_ns(c, name);
    fprintf(page, ns > 0 ? "<td>%.3f" : "<td>", ns);
    html(page, "<td%s title='at %s'>", passed ? "" : " class=miss",
         json_text_at(variant, "worst_input"));
    fprintf(page, "%.2f<td>%g\n", json_number_at(variant, "max_ulp"),
            json_number_at(variant, "bound_ulp"));
}

static void write_outcome(FILE *page, const card *c) {
    const headline h = card_headline(c);
    if (c->served.fault)
        html(page, "<p class=bad>This entry does not serve: %s %s.</p>\n", c->served.culprit,
             c->served.fault);
    else if (c->served.keeps_default)
        fputs("<p>Nothing beat the default, so its variants serve.</p>\n", page);
    else if (h.gain > 0)
        fprintf(page,
                "<p>%.2f&times; the default's speed over all lengths, and up to %.2f&times;.</p>\n",
                h.gain, h.best_gain);
}

void card_write(FILE *page, const card *c, size_t number) {
    const elt_table_entry *e = c->entry;
    char *title = format_text("%s %s", e->op, e->dtype);
    fprintf(page, "<section class=card id=e%zu>", number);
    html(page, "<h3>%s</h3>\n", title);
    if (c->table)
        html(page, "<p class=path><small>From %s</small></p>\n", c->table);
    write_outcome(page, c);
    sweep_plot_write(page, e, c->cell, title);
    write_chart(page, c, title);
    write_bands(page, c);
    if (variant_at(c, 0)) {
        fputs(has_sweep(c) ? "<details><summary>All variants</summary>" : "", page);
        fputs("<table><tr><th>variant<th>ns in cache<th>error, ULP<th>bound\n", page);
        for (size_t v = 0; variant_at(c, v); v++)
            write_variant(page, c, variant_at(c, v));
        fputs(has_sweep(c) ? "</table></details>" : "</table>", page);
    }
    fputs("</section>\n", page);
    free(title);
}
