/* One page without scripts, with a chart of time against run for each series. */
#include <math.h>

#include "gate/history/output.h"
#include "gate/output/output.h"
#include "support/html.h"

enum { LEFT = 56, TOP = 16, WIDTH = 400, HEIGHT = 130, BOTTOM = TOP + HEIGHT, GRID_STEPS = 4 };
enum { MOST_LABELLED_STEPS = 6 };

static const char style[] =
    ".card{content-visibility:auto;contain-intrinsic-size:auto 260px;overflow-wrap:anywhere}\n"
    ".slower{--c:var(--bad)}.faster{--c:#1b9e5a}.same{--c:#2a6fdb}\n"
    "ul{margin:4px 0;padding-left:20px}.times{stroke:var(--faint);stroke-width:1}\n"
    "circle{fill:none;stroke:var(--faint)}.fit{stroke:var(--c);stroke-width:2.5}\n"
    ".step{stroke:var(--c);stroke-dasharray:4 3}svg .change{fill:var(--c)}"
    "svg .first{text-anchor:start}\n";

typedef struct {
    FILE *to;
    const history *h;
    const series *s;
    double low, high; /* log times */
} frame;

static double x_of(const frame *f, size_t index) {
    return LEFT + WIDTH * (double)f->s->times[index].run / fmax((double)f->h->run_count - 1, 1);
}

/* What is off the scale stays at its edge. */
static double y_of(const frame *f, double log_ns) {
    return TOP + HEIGHT * fmin(fmax((f->high - log_ns) / (f->high - f->low), 0), 1);
}

/* The scale leaves out the outliers, and shows the threshold at least, so that calm looks calm. */
static frame frame_of(FILE *to, const history *h, const series *s) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < s->count; i++) {
        low = s->trend.is_outlier[i] ? low : fmin(low, s->times[i].log_ns);
        high = s->trend.is_outlier[i] ? high : fmax(high, s->times[i].log_ns);
    }
    const double margin = fmax(0.1 * (high - low), fmin(h->threshold, 0.1));
    return (frame){to, h, s, low - margin, high + margin};
}

static void draw_axes(const frame *f) {
    for (int i = 0; i <= GRID_STEPS; i++) {
        const double log_ns = f->low + (f->high - f->low) * i / GRID_STEPS, y = y_of(f, log_ns);
        char time[TIME_TEXT_SIZE];
        format_time(time, exp(log_ns));
        fprintf(f->to, "<line x1=%d x2=%d y1=%.1f y2=%.1f /><text class=y x=%d y=%.1f>%s</text>",
                LEFT, LEFT + WIDTH, y, y, LEFT - 5, y + 3, time);
    }
    fprintf(f->to,
            "<text class=first x=%d y=%d>file 1</text><text class=y x=%d y=%d>file %zu</text>",
            LEFT, BOTTOM + 14, LEFT + WIDTH, BOTTOM + 14, f->h->run_count);
}

static void draw_runs(const frame *f) {
    const series *s = f->s;
    fputs("\n<polyline class=times points='", f->to);
    for (size_t i = 0; i < s->count; i++)
        if (!s->trend.is_outlier[i])
            fprintf(f->to, "%.1f,%.1f ", x_of(f, i), y_of(f, s->times[i].log_ns));
    fputs("'/>\n", f->to);
    for (size_t i = 0; i < s->count; i++) {
        if (!s->trend.is_outlier[i] && s->trend.result != TREND_TOO_SHORT)
            continue;
        char time[TIME_TEXT_SIZE];
        format_time(time, exp(s->times[i].log_ns));
        fprintf(f->to, "<circle cx=%.1f cy=%.1f r=3><title>%s in ", x_of(f, i),
                y_of(f, s->times[i].log_ns), time);
        put_xml(f->to, history_path(f->h, s, i));
        fputs("</title></circle>", f->to);
    }
}

static void draw_trend(const frame *f, const trend *t) {
    for (size_t i = 0; i < t->fit.count; i++) {
        const piece p = t->fit.pieces[i];
        fprintf(f->to, "<line class=fit x1=%.1f x2=%.1f y1=%.1f y2=%.1f />", x_of(f, p.first),
                x_of(f, p.last), y_of(f, p.start), y_of(f, p.end));
    }
    for (size_t i = 0; i < t->step_count; i++) {
        const double x = x_of(f, t->steps[i].at);
        fprintf(f->to, "<line class=step x1=%.1f x2=%.1f y1=%d y2=%d />", x, x, TOP, BOTTOM);
        if (t->step_count <= MOST_LABELLED_STEPS)
            fprintf(f->to, "<text class=change x=%.1f y=%d>%+.0f%%</text>", x, TOP - 5,
                    as_percent(t->steps[i].change));
    }
}

static void write_card(FILE *to, const history *h, const series *s) {
    html(to, "<section class='card %s'><h3>%s</h3><p>", trend_result_name(s->trend.result),
         s->name);
    put_series_summary(to, h, s);
    fprintf(to, "</p>\n<svg role=img aria-label='time against run' viewBox='0 0 %d %d'>",
            LEFT + WIDTH + 14, BOTTOM + 20);
    const frame f = frame_of(to, h, s);
    draw_axes(&f);
    draw_runs(&f);
    draw_trend(&f, &s->trend);
    fputs("</svg>\n<ul>", to);
    put_series_events(to, h, s, "<li>", put_xml);
    fputs("</ul></section>\n", to);
}

void write_history_html(FILE *to, const history *h) {
    fprintf(to,
            "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
            "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
            "<style>\n%s%s</style>\n<title>Benchmark history</title>\n"
            "<h1>Benchmark history</h1>\n<p>",
            html_style, style);
    put_history_tally(to, h);
    html(to,
         "<p>The thin line joins the runs, the thick one is the fit, and circles are runs that it "
         "leaves out. The files go from %s to %s.\n",
         h->runs[0].path, h->runs[h->run_count - 1].path);
    put_machines(to, h, "<p>", put_xml);
    fputs("<h2>Worst first</h2>\n<div class=cards>\n", to);
    for (size_t i = 0; i < h->series_count; i++)
        write_card(to, h, &h->series[i]);
    fputs("</div></html>\n", to);
}
