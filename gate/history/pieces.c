#include "gate/history/pieces.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "gate/history/outliers.h"
#include "gate/verdict/estimate.h"
#include "support/list.h"
#include "support/memory.h"

enum { MOST_REFINEMENTS = 6 };

/* Of the values before an index. */
typedef struct {
    double sum, moment; /* of x[i], and of i x[i] */
    double cost;        /* of their best description, less the sum of their squares */
    size_t last_break;  /* where its last piece starts */
    bool sloped;        /* and whether that has a slope */
} prefix;

typedef struct {
    double of_break, of_slope;
    double lead; /* that a step needs over a slope */
} penalties;

static double square(double x) { return x * x; }

/* The sum of the squared distances of `length` successive indices from their middle. */
static double spread_of(double length) { return length * (length * length - 1) / 12; }

/* The sum of x[i] times the distance of i from the middle, for i from `first` up to `end`. */
static double tilt_of(const prefix *p, size_t first, size_t end) {
    const double middle = (double)(first + end - 1) / 2;
    return p[end].moment - p[first].moment - middle * (p[end].sum - p[first].sum);
}

static void choose_last_piece(prefix *p, size_t end, size_t shortest, penalties price) {
    prefix best = p[end];
    best.cost = INFINITY;
    for (size_t first = 0; first + shortest <= end; first++) {
        const double length = (double)(end - first);
        const double slope_gain = square(tilt_of(p, first, end)) / spread_of(length);
        const bool sloped = length >= SHORTEST_SLOPE && slope_gain > price.of_slope;
        const double cost = p[first].cost + price.of_break -
                            square(p[end].sum - p[first].sum) / length -
                            (sloped ? slope_gain - price.of_slope : 0);
        if (cost < best.cost)
            best = (prefix){best.sum, best.moment, cost, first, sloped};
    }
    p[end] = best;
}

static piece piece_of(const prefix *p, size_t first, size_t end, bool sloped) {
    const double length = (double)(end - first), mean = (p[end].sum - p[first].sum) / length;
    const double reach = sloped ? (length - 1) / 2 : 0;
    const double rise = reach * tilt_of(p, first, end) / spread_of(length);
    return (piece){first, end - 1, mean - rise, mean + rise,
                   1 / length + square(reach) / spread_of(length)};
}

double piece_slope(const piece *p) { return (p->end - p->start) / (double)(p->last - p->first); }

double piece_value(const piece *p, size_t index) {
    if (index >= p->last)
        return p->end;
    return p->start + piece_slope(p) * (double)(index > p->first ? index - p->first : 0);
}

/* A slope costs less than a break, so it can win where a step is the better description. If two
 * levels leave squares that are smaller by `lead`, they take the place of the last piece. */
static void prefer_step(prefix *p, size_t end, size_t shortest, double lead) {
    const size_t first = p[end].last_break;
    const double length = (double)(end - first);
    double best = square(tilt_of(p, first, end)) / spread_of(length) + lead;
    for (size_t at = first + SHORTEST_LEVEL; at + shortest <= end; at++) {
        const double before = (double)(at - first), after = length - before;
        const double jump = (p[end].sum - p[at].sum) / after - (p[at].sum - p[first].sum) / before;
        const double gain = square(jump) * before * after / length;
        if (gain > best) {
            best = gain;
            p[end].last_break = at;
            p[end].sloped = false;
        }
    }
    if (!p[end].sloped) {
        p[p[end].last_break].last_break = first;
        p[p[end].last_break].sloped = false;
    }
}

/* Residuals with a correlation of r from one to the next give a mean (1 + r) / (1 - r) times the
 * variance. */
static void measure_noise(const double *x, piecewise_fit *fit) {
    double squares = 0, products = 0, previous = 0;
    FOR_EACH (const piece, p, fit->pieces, fit->count) {
        for (size_t i = p->first; i <= p->last; i++) {
            const double residual = x[i] - piece_value(p, i);
            squares += square(residual);
            products += residual * previous;
            previous = residual;
        }
    }
    fit->noise = fmax(sqrt(squares / (double)fit->freedom), LEAST_NOISE);
    const double r = fmax(products, 0) / (square(fit->noise) * (double)fit->freedom);
    fit->persistence = (1 + r) / (1 - r);
}

static piecewise_fit fit_once(const double *x, size_t count, prefix *p, penalties price) {
    for (size_t end = 1; end <= count; end++)
        choose_last_piece(p, end, end < count ? SHORTEST_LEVEL : SHORTEST_END, price);
    piecewise_fit fit = {.freedom = count};
    for (size_t end = count; end; end = p[end].last_break, fit.count++)
        if (p[end].sloped)
            prefer_step(p, end, end < count ? SHORTEST_LEVEL : SHORTEST_END, price.lead);
    fit.pieces = allocate(fit.count, sizeof *fit.pieces);
    for (size_t end = count, i = fit.count; end; end = p[end].last_break) {
        fit.pieces[--i] = piece_of(p, p[end].last_break, end, p[end].sloped);
        fit.freedom -= 1 + p[end].sloped;
    }
    measure_noise(x, &fit);
    return fit;
}

/* A break can be anywhere, so its places share the risk. Either can go up or down. */
static penalties price_of(double noise, size_t freedom, size_t count, double risk) {
    const double places = fmax((double)count - 2 * SHORTEST_LEVEL + 1, 1);
    return (penalties){square(noise * student_quantile(risk / 4 / places, freedom)),
                       square(noise * student_quantile(risk / 4, freedom)), 3 * square(noise)};
}

piecewise_fit fit_pieces(const double *x, size_t count, double risk, double persistence) {
    prefix *p = allocate(count + 1, sizeof *p);
    for (size_t i = 0; i < count; i++)
        p[i + 1] = (prefix){.sum = p[i].sum + x[i], .moment = p[i].moment + (double)i * x[i]};

    /* The first guess is low: a needless piece goes again, but a missed step passes for noise. */
    piecewise_fit fit = {.noise = 0.5 * rough_noise(x, count), .freedom = count};
    for (int turn = 0; turn < MOST_REFINEMENTS; turn++) {
        const size_t freedom = fit.freedom;
        free(fit.pieces);
        fit = fit_once(x, count, p, price_of(fit.noise * sqrt(persistence), freedom, count, risk));
        if (fit.freedom == freedom || fit.freedom == count - 1)
            break;
    }
    fit.persistence = fmax(fit.persistence, persistence);
    free(p);
    return fit;
}
