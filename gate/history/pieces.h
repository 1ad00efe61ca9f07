/* Describes a series as a few pieces, each of them level or a straight line. It is pure.
 *
 * Of all such descriptions it finds the one with the least sum of squared residuals and penalties,
 * by dynamic programming. A break or a slope costs what noise alone would gain by it with a chance
 * of `risk`. The noise is that of the residuals, so fit and noise are refined in turns. */
#pragma once

#include <stddef.h>

/* The last piece may be shorter, so that a step is found as early as can be. */
enum { SHORTEST_END = 2, SHORTEST_LEVEL = 3, SHORTEST_SLOPE = 5 };

typedef struct {
    size_t first, last; /* indices of the series */
    double start, end;  /* the fit at those two */
    double leverage;    /* the variance of either, over that of the noise */
} piece;

typedef struct {
    piece *pieces; /* release them with free */
    size_t count;
    double noise;       /* the deviation of the residuals */
    size_t freedom;     /* its degrees of freedom */
    double persistence; /* how many times a mean's variance grows as residuals follow each other */
} piecewise_fit;

/* The change from one index to the next. */
double piece_slope(const piece *p);

/* The fit at an index; outside the piece, that at its nearer end. */
double piece_value(const piece *p, size_t index);

/* `count` is SHORTEST_LEVEL or more. The time grows with its square. The noise is taken to have
 * at least this `persistence`. */
piecewise_fit fit_pieces(const double *x, size_t count, double risk, double persistence);
