#include "gate/history/pieces.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "gate/history/outliers.h"
#include "gate/verdict/estimate.h"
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
} penalties;

static double square(double x) { return x * x; }

/* The sum of the squared distances of `length` successive indices from their middle. */
static double spread_of(double length) { return length * (length * length - 1) / 12; }

/* The sum of x[i] times the distance of i from the middle, for i from `first` up to `end`. */
static double tilt_of(const prefix *p, size_t first, size_t end) {
    const double middle = (double)(first + end - 1) / 2;
    return p[end].moment - p[first].moment - middle * (p[end].sum - p[first].sum);
}

static void choose_last_piece(prefix *p, size_t end, penalties price) {
    prefix best = p[end];
    best.cost = INFINITY;
    for (size_t first = 0; first + SHORTEST_LEVEL <= end; first++) {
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

static piece piece_before(const prefix *p, size_t end) {
    const size_t first = p[end].last_break;
    const double length = (double)(end - first), mean = (p[end].sum - p[first].sum) / length;
    const double reach = p[end].sloped ? (length - 1) / 2 : 0;
    const double rise = reach * tilt_of(p, first, end) / spread_of(length);
    return (piece){first, end - 1, mean - rise, mean + rise,
                   1 / length + square(reach) / spread_of(length)};
}

static double squared_residuals(const double *x, piece p) {
    const double slope = (p.end - p.start) / (double)(p.last - p.first);
    double sum = 0;
    for (size_t i = p.first; i <= p.last; i++)
        sum += square(x[i] - p.start - slope * (double)(i - p.first));
    return sum;
}

static piecewise_fit fit_once(const double *x, size_t count, prefix *p, penalties price) {
    for (size_t end = 1; end <= count; end++)
        choose_last_piece(p, end, price);
    piecewise_fit fit = {.freedom = count};
    for (size_t end = count; end; end = p[end].last_break)
        fit.count++;
    fit.pieces = allocate(fit.count, sizeof *fit.pieces);
    double squares = 0;
    for (size_t end = count, i = fit.count; end; end = p[end].last_break) {
        fit.pieces[--i] = piece_before(p, end);
        fit.freedom -= 1 + p[end].sloped;
        squares += squared_residuals(x, fit.pieces[i]);
    }
    fit.noise = fmax(sqrt(squares / (double)fit.freedom), LEAST_NOISE);
    return fit;
}

/* A break can be anywhere, so its places share the risk. Either can go up or down. */
static penalties price_of(double noise, size_t freedom, size_t count, double risk) {
    const double places = fmax((double)count - 2 * SHORTEST_LEVEL + 1, 1);
    return (penalties){square(noise * student_quantile(risk / 4 / places, freedom)),
                       square(noise * student_quantile(risk / 4, freedom))};
}

piecewise_fit fit_pieces(const double *x, size_t count, double risk) {
    prefix *p = allocate(count + 1, sizeof *p);
    for (size_t i = 0; i < count; i++)
        p[i + 1] = (prefix){.sum = p[i].sum + x[i], .moment = p[i].moment + (double)i * x[i]};

    /* The first guess is low: a needless piece goes again, but a missed step passes for noise. */
    piecewise_fit fit = {.noise = 0.5 * rough_noise(x, count), .freedom = count};
    for (int turn = 0; turn < MOST_REFINEMENTS; turn++) {
        const size_t freedom = fit.freedom;
        free(fit.pieces);
        fit = fit_once(x, count, p, price_of(fit.noise, freedom, count, risk));
        if (fit.freedom == freedom || fit.freedom == count - 1)
            break;
    }
    free(p);
    return fit;
}
