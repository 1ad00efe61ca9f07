#include "tuner/report/sweep_plot.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "support/html.h"
#include "support/list.h"
#include "tuner/report/chart.h"
#include "tuner/report/front.h"

enum { LEFT = 36, TOP = 20, WIDTH = 364, HEIGHT = 200, BOTTOM = TOP + HEIGHT, MOST_TICKS = 8 };

/* Errors are drawn by their logarithm, and those beyond these limits at the edge. */
#define LEAST_ULP 0.5
#define MOST_ULP 0x1p30

typedef struct {
    FILE *page;
    double top_speed;          /* elements in a nanosecond */
    int octaves, tick_octaves; /* of error above LEAST_ULP */
} plot;

static double x_of(const plot *p, double speed) { return LEFT + WIDTH * speed / p->top_speed; }

static double octaves_of(double ulp) {
    return log2(fmin(fmax(ulp, LEAST_ULP), MOST_ULP) / LEAST_ULP);
}

static double y_of(const plot *p, double ulp) {
    return BOTTOM - HEIGHT * octaves_of(ulp) / p->octaves;
}

static void draw_errors(const plot *p) {
    static const char *const units[] = {"", "K", "M", "G"};
    fprintf(p->page, "<text class=y x=%d y=9>ULP</text>", LEFT - 5);
    for (int octave = 0; octave <= p->octaves; octave += p->tick_octaves) {
        const double ulp = ldexp(LEAST_ULP, octave), y = y_of(p, ulp);
        const int unit = (octave - 1) / 10;
        fprintf(p->page,
                "<line x1=%d x2=%d y1=%.1f y2=%.1f /><text class=y x=%d y=%.1f>%g%s</text>", LEFT,
                LEFT + WIDTH, y, y, LEFT - 5, y + 3, ldexp(ulp, -10 * unit), units[unit]);
    }
}

static void draw_speeds(const plot *p, double step) {
    for (long i = 0; i <= lround(p->top_speed / step); i++) {
        const double speed = (double)i * step, x = x_of(p, speed);
        fprintf(p->page, "<line x1=%.1f x2=%.1f y1=%d y2=%d /><text x=%.1f y=%d>%g</text>", x, x,
                TOP, BOTTOM, x, BOTTOM + 15, speed);
    }
    fprintf(p->page, "<text x=%d y=%d>elements in a nanosecond</text>", LEFT + WIDTH / 2,
            BOTTOM + 28);
}

static plot open_plot(FILE *page, const candidates *all, const char *title) {
    double worst = all->bound;
    for (size_t i = 0; i < all->count; i++)
        worst = fmax(worst, all->at[i].ulp);
    const int octaves = (int)octaves_of(worst) + 1;
    const double room = 1.03 / all->at[0].ns, step = chart_grid_step(room);
    const plot p = {page, step * ceil(room / step), octaves, 1 + (octaves - 1) / MOST_TICKS};
    fprintf(page, "<svg role=img viewBox='0 0 %d %d'", LEFT + WIDTH + 12, BOTTOM + 32);
    html(page, " aria-label='%s: error against speed'>", title);
    draw_errors(&p);
    draw_speeds(&p, step);
    const double y = y_of(&p, all->bound);
    fprintf(
        page,
        "<line class=bound x1=%d x2=%d y1=%.1f y2=%.1f /><text class=y x=%d y=%.1f>bound</text>\n",
        LEFT, LEFT + WIDTH, y, y, LEFT + WIDTH - 2, y - 3);
    return p;
}

/* The steps show the least error that can be had at each speed. */
static void draw_front(const plot *p, const candidates *all) {
    fprintf(p->page, "<path class=front d='M%.1f %.1f", x_of(p, 1 / all->at[0].ns),
            y_of(p, all->at[0].ulp));
    for (const candidate *c = all->at + 1; c < all->at + all->count; c++)
        if (c->is_on_front)
            fprintf(p->page, "H%.1fV%.1f", x_of(p, 1 / c->ns), y_of(p, c->ulp));
    fputs("' />\n", p->page);
}

static const char *style_of(const candidate *c) {
    return !c->is_swept ? "c2" : c->passed ? "c1" : "c4";
}

static void draw_point(const plot *p, const candidate *c, bool is_chosen) {
    const double x = x_of(p, 1 / c->ns), y = y_of(p, c->ulp);
    if (is_chosen)
        fprintf(p->page, "<circle class=chosen cx=%.1f cy=%.1f r=7 />", x, y);
    fprintf(p->page, "<circle class='%s%s' cx=%.1f cy=%.1f r=%s>", style_of(c),
            c->is_on_front ? " unbeaten" : "", x, y, c->is_on_front ? "3.8" : "2.2");
    html(p->page, "<title>%s: ", c->name);
    fprintf(p->page, "%.4g ULP, %.3f ns</title></circle>\n", c->ulp, c->ns);
}

static const candidate *chosen_by(const elt_table_entry *entry, const candidates *all) {
    const elt_table_band *band = &entry->bands[entry->band_count - 1];
    while ((double)band->from > all->elements)
        band--;
    FOR_EACH (const candidate, c, all->at, all->count)
        if (strcasecmp(c->name, band->variant) == 0)
            return c;
    return NULL;
}

static void write_caption(FILE *page, const candidates *all, const candidate *chosen) {
    fprintf(
        page,
        "<p><small><i class='dot c1'></i>meets the bound &ensp; <i class='dot c4'></i>misses it "
        "&ensp; <i class='dot c2'></i>not of the sweep<br>Calls of %.0f elements. Nothing beats "
        "the large dots on both error and speed.",
        all->elements);
    const double median = candidates_median_ns(all);
    if (chosen && median > 0)
        fprintf(page,
                " The ring marks the chosen variant, which is %.2f times as fast as the median "
                "combination that meets the bound.",
                median / chosen->ns);
    fputs("</small></p>\n", page);
}

static void write_front(FILE *page, const candidates *all) {
    fputs("<table><tr><th>unbeaten<th>ns an element<th>error, ULP\n", page);
    FOR_EACH (const candidate, c, all->at, all->count) {
        if (!c->is_on_front)
            continue;
        html(page, "<tr><td><i class='dot %s'></i>%s", style_of(c), c->name);
        fprintf(page, "<td>%.3f<td>%.4g\n", c->ns, c->ulp);
    }
    fputs("</table>\n", page);
}

void sweep_plot_write(FILE *page, const elt_table_entry *entry, const json_t *measured,
                      const char *title) {
    const candidates all = candidates_of(measured);
    if (all.count > 0) {
        const candidate *chosen = chosen_by(entry, &all);
        const plot p = open_plot(page, &all, title);
        draw_front(&p, &all);
        for (size_t i = all.count; i-- > 0;) /* so that the faster lie on top */
            draw_point(&p, &all.at[i], chosen && chosen == &all.at[i]);
        fputs("</svg>\n", page);
        write_caption(page, &all, chosen);
        write_front(page, &all);
    }
    free(all.at);
}
