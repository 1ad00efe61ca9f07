/* One page without scripts, with a chart of time against run for each series. */
#include <math.h>

#include "gate/history/date.h"
#include "gate/history/output.h"
#include "gate/output/output.h"
#include "support/html.h"
#include "support/list.h"

enum { LEFT = 56, RIGHT = 44, TOP = 16, WIDTH = 400, HEIGHT = 130, BOTTOM = TOP + HEIGHT };
enum { GRID_STEPS = 4, DATE_STEPS = 3, LABEL_WIDTH = 42, SECONDS_A_DAY = 86400 };

static const char style[] =
    ".card{content-visibility:auto;contain-intrinsic-size:auto 260px;overflow-wrap:anywhere}\n"
    ".card{--c:var(--faint)}.slower,.error{--c:var(--bad)}.faster{--c:#1b9e5a}"
    ".same{--c:#2a6fdb}\n"
    "ul{margin:4px 0;padding-left:20px}.times{stroke:var(--faint);stroke-width:1}\n"
    "circle{fill:none;stroke:var(--faint)}.fit{stroke:var(--c);stroke-width:2.5}\n"
    ".step{stroke:var(--c);stroke-dasharray:4 3}svg .change{fill:var(--c)}\n"
    ".range{fill:var(--c);stroke:none;opacity:.15}\n";

typedef struct {
    FILE *to;
    const history *h;
    const series *s;
    double low, high; /* log times */
} frame;

static double x_of_run(const frame *f, size_t run) {
    return LEFT + WIDTH * (double)run / fmax((double)f->h->run_count - 1, 1);
}

static double x_of(const frame *f, size_t index) { return x_of_run(f, f->s->times[index].run); }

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

/* Runs are spaced evenly, whatever their dates. */
static void draw_dates(const frame *f) {
    const size_t last = f->h->run_count - 1, steps = last < DATE_STEPS ? last : DATE_STEPS;
    const bool with_minute =
        fabs(f->h->runs[last].date - f->h->runs[0].date) < 2 * DATE_STEPS * SECONDS_A_DAY;
    for (size_t i = 0; i <= steps; i++) {
        const size_t run = i ? (last * i + steps / 2) / steps : 0;
        const double x = x_of_run(f, run);
        char label[DATE_TEXT_SIZE];
        if (isnan(f->h->runs[run].date))
            snprintf(label, sizeof label, "file %zu", run + 1);
        else
            format_date(label, f->h->runs[run].date, with_minute);
        fprintf(f->to, "<line x1=%.1f x2=%.1f y1=%d y2=%d /><text x=%.1f y=%d>%s</text>", x, x, TOP,
                BOTTOM + 4, x, BOTTOM + 15, label);
    }
}

static void draw_axes(const frame *f) {
    for (int i = 0; i <= GRID_STEPS; i++) {
        const double log_ns = f->low + (f->high - f->low) * i / GRID_STEPS, y = y_of(f, log_ns);
        char time[TIME_TEXT_SIZE];
        format_time(time, exp(log_ns));
        fprintf(f->to, "<line x1=%d x2=%d y1=%.1f y2=%.1f /><text class=y x=%d y=%.1f>%s</text>",
                LEFT, LEFT + WIDTH, y, y, LEFT - 5, y + 3, time);
    }
    draw_dates(f);
}

static void draw_runs(const frame *f) {
    const series *s = f->s;
    fputs("\n<polyline class=times points='", f->to);
    for (size_t i = 0; i < s->count; i++)
        if (!s->trend.is_outlier[i])
            fprintf(f->to, "%.1f,%.1f ", x_of(f, i), y_of(f, s->times[i].log_ns));
    fputs("'/>\n", f->to);
    for (size_t i = 0; i < s->count; i++) {
        if (!s->trend.is_outlier[i] && s->trend.fit.count)
            continue;
        char time[TIME_TEXT_SIZE];
        format_time(time, exp(s->times[i].log_ns));
        fprintf(f->to, "<circle cx=%.1f cy=%.1f r=3><title>%s in ", x_of(f, i),
                y_of(f, s->times[i].log_ns), time);
        put_xml(f->to, history_path(f->h, s, i));
        fputs("</title></circle>", f->to);
    }
}

static void draw_band(const frame *f, double from, double to) {
    fprintf(f->to, "<rect class=range x=%.1f y=%d width=%.1f height=%d />", from, TOP, to - from,
            HEIGHT);
}

static void draw_trend(const frame *f, const trend *t) {
    for (size_t i = 0; i < t->fit.count; i++) {
        const piece p = t->fit.pieces[i];
        fprintf(f->to, "<line class=fit x1=%.1f x2=%.1f y1=%.1f y2=%.1f />", x_of(f, p.first),
                x_of(f, p.last), y_of(f, p.start), y_of(f, p.end));
    }
    double room_from = 0; /* a label that would cover the one before is left to the list */
    FOR_EACH (const step, s, t->steps, t->step_count) {
        const double x = x_of(f, s->at), from = x_of_run(f, f->s->times[s->earliest - 1].run);
        fprintf(f->to, "<g class=%s>", s->change > 0 ? "slower" : "faster");
        draw_band(f, from, x_of(f, s->latest));
        fprintf(f->to, "<line class=step x1=%.1f x2=%.1f y1=%d y2=%d />", x, x, TOP, BOTTOM);
        if (x >= room_from) {
            fprintf(f->to, "<text class=change x=%.1f y=%d>%s</text>", x, TOP - 5,
                    show_change(s->change).text);
            room_from = x + LABEL_WIDTH;
        }
        fputs("</g>", f->to);
    }
    if (f->s->is_failing && t->result != TREND_SKIPPED)
        draw_band(f, x_of_run(f, f->s->failing_from) - 2, LEFT + WIDTH + 2);
}

static void draw_chart(FILE *to, const history *h, const series *s) {
    fprintf(to, "<svg role=img aria-label='time against run' viewBox='0 0 %d %d'>",
            LEFT + WIDTH + RIGHT, BOTTOM + 20);
    const frame f = frame_of(to, h, s);
    draw_axes(&f);
    draw_runs(&f);
    draw_trend(&f, &s->trend);
    fputs("</svg>\n", to);
}

static void write_card(FILE *to, const history *h, const series *s) {
    html(to, "<section class='card %s'><h3>%s</h3><p>", trend_result_name(s->trend.result),
         s->name);
    put_series_summary(to, h, s);
    fputs("</p>\n", to);
    if (s->count)
        draw_chart(to, h, s);
    fputs("<ul>", to);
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
         "leaves out. A band shows where a step may lie, or errors. Dates are in UTC. The files "
         "go from %s to %s.\n",
         h->runs[0].path, h->runs[h->run_count - 1].path);
    put_machines(to, h, "<p>", put_xml);
    fputs("<h2>Worst first</h2>\n<div class=cards>\n", to);
    for (size_t i = 0; i < h->series_count; i++)
        write_card(to, h, &h->series[i]);
    fputs("</div></html>\n", to);
}
