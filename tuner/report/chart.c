#include "tuner/report/chart.h"

#include <math.h>

#include "support/html.h"
#include "support/list.h"

enum { LEFT = 36, TOP = 20, WIDTH = 364, HEIGHT = 160, BOTTOM = TOP + HEIGHT, STRIP = 11 };

static double x_of(const chart *c, double n) { return WIDTH * log(fmax(n, 1)) / log(c->last_n); }

static double y_of(const chart *c, double speed) { return HEIGHT * (1 - speed / c->top_speed); }

double chart_grid_step(double peak) {
    const double least = peak / 6, power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void draw_speeds(const chart *c, double step) {
    fprintf(c->page, "<text class=y x=%d y=9>GB/s</text>", LEFT - 5);
    for (long i = 0; i <= lround(c->top_speed / step); i++) {
        const double speed = (double)i * step, y = TOP + y_of(c, speed);
        fprintf(c->page, "<line x1=%d x2=%d y1=%.1f y2=%.1f /><text class=y x=%d y=%.1f>%g</text>",
                LEFT, LEFT + WIDTH, y, y, LEFT - 5, y + 3, speed);
    }
}

static void draw_sizes(const chart *c) {
    static const char *const units[] = {"", "K", "M", "G", "T", "P"};
    for (int octave = 0; octave <= ilogb(c->last_n); octave += 4) {
        const double x = LEFT + x_of(c, ldexp(1, octave));
        fprintf(c->page, "<line x1=%.1f x2=%.1f y1=%d y2=%d /><text x=%.1f y=%d>%d%s</text>", x, x,
                TOP, BOTTOM, x, BOTTOM + STRIP + 15, 1 << octave % 10, units[octave / 10]);
    }
    fprintf(c->page, "<text x=%d y=%d>elements in a call</text>", LEFT + WIDTH / 2,
            BOTTOM + STRIP + 28);
}

chart chart_open(FILE *page, const char *title, double last_n, double peak) {
    const double room = 1.03 * peak, step = chart_grid_step(room);
    const chart c = {page, fmax(last_n, 2), step * ceil(room / step)};
    fprintf(page, "<svg role=img viewBox='0 0 %d %d'", LEFT + WIDTH + 12, BOTTOM + STRIP + 32);
    html(page, " aria-label='%s: speed against size'>", title);
    draw_speeds(&c, step);
    draw_sizes(&c);
    /* An inner svg clips what it holds. */
    fprintf(page, "<svg x=%d y=%d width=%d height=%d>\n", LEFT, TOP, WIDTH, HEIGHT + STRIP + 3);
    return c;
}

void chart_curve(const chart *c, const curve *line, const char *name, const char *style) {
    if (line->count == 0)
        return;
    html(c->page, "<polyline class=%s points='", style);
    FOR_EACH (const point, p, line->points, line->count)
        fprintf(c->page, "%.1f,%.1f ", x_of(c, p->n), y_of(c, p->speed));
    html(c->page, "'><title>%s</title></polyline>\n", name);
}

void chart_band(const chart *c, double from, double end, int threads, const char *name,
                const char *style) {
    const double x = x_of(c, from), width = x_of(c, fmin(end, c->last_n)) - x;
    if (width <= 0)
        return;
    fprintf(c->page, "<rect x=%.1f y=%d width=%.1f height=%d", x, HEIGHT + 3, width, STRIP);
    html(c->page, " class=%s><title>%s</title></rect>\n", style, name);
    if (threads > 1 && width > 16)
        fprintf(c->page, "<text class=count x=%.1f y=%d>&times;%d</text>", x + width / 2,
                HEIGHT + STRIP + 1, threads);
}

void chart_close(const chart *c) { fputs("</svg></svg>\n", c->page); }
