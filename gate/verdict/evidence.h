/* What the rounds of one row say. It is pure.
 *
 * The sides of a round run in random order, so for equal code a change is as likely to be negative
 * as positive, whatever the noise is like. A gambler who bets on positive changes then makes no
 * gain on average, and ever multiplies the stake by K with a chance of at most 1/K (Ville's
 * inequality). That holds however often we look, so a row can be measured until it is decided.
 *
 * The first round only scouts. It decides how much a row must prove, so no bet is placed on it. */
#pragma once

#include "gate/verdict/estimate.h"

enum { BASE, HEAD, CONTROL, SIDE_COUNT };

/* One round of one row. The control is a second copy of the base. */
typedef struct {
    size_t row;
    bool is_first, wants_control;
    /* The observer sets the rest. */
    bool is_joint;      /* the sides ran at once, which leaves far less noise */
    bool starts_afresh; /* the row's earlier rounds are not to be trusted */
    double kin_noise;   /* the deviation of such a round in rows like it, or 0 */
    double base_ns;
    double head;    /* a change from the base; NaN if the row can no longer be timed */
    double control; /* the same; NaN if it was not run */
    double cost_ns; /* as far as it is known */
} observation;

/* The robust deviation of the changes in one kind of round; 0 if there are under `fewest`. */
double scatter_of(const observation *all, size_t count, bool is_joint, size_t fewest);

enum { GAMBLERS = 2 };

/* It starts zeroed. */
typedef struct {
    double *base_ns, *head, *control;
    size_t rounds, control_rounds;
    double winnings[GAMBLERS]; /* as logarithms */
    estimate change;
} evidence;

/* `usual` is the deviation to expect of one round, or 0; it steadies the estimate of a few. */
void evidence_add(evidence *e, const observation *seen, double usual, double threshold);
void evidence_free(evidence *e);

/* The K above: at most one unchanged row in so many ever looks this surely slower. */
double evidence_odds(const evidence *e);

/* The deviation of one round. */
double evidence_noise(const evidence *e);
