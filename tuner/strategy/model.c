#include "tuner/strategy/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

/* Loops over this many numbers at once become vector code. Rows are padded to a multiple of it. */
enum { LANES = 8 };

/* A model that was fitted to its own few scores is too sure of itself, and would stay in the first
 * good region that it finds. So its variances count for this much more. */
#define DOUBT 2.0

static double dot(const double *a, const double *b, size_t count) {
    double sums[LANES] = {0}, sum = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        sum += a[i] * b[i];
    return sum + ((sums[0] + sums[2]) + (sums[4] + sums[6])) +
           ((sums[1] + sums[3]) + (sums[5] + sums[7]));
}

static void multiply(double *restrict product, const double *restrict by, size_t count) {
    for (size_t i = 0; i < count; i += LANES)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            product[i + lane] *= by[i + lane];
}

static double *factor_row(const score_model *model, size_t i) {
    return &model->factor[i * model->capacity];
}

/* One step of solving factor * x = b in place, after those before it. */
static double solve_step(const score_model *model, double *x, size_t i) {
    const double *row = factor_row(model, i);
    return x[i] = (x[i] - dot(row, x, i)) / row[i];
}

static void solve(const score_model *model, double *x) {
    for (size_t i = 0; i < model->count; i++)
        solve_step(model, x, i);
}

static void solve_transposed(const score_model *model, double *x) {
    for (size_t i = model->count; i--;) {
        const double *row = factor_row(model, i);
        x[i] /= row[i];
        for (size_t j = 0; j < i; j++)
            x[j] -= row[j] * x[i];
    }
}

/* Likenesses are positive, so the entries that are still to be computed are the zeros at the end.
 */
static const double *value_likenesses(score_model *model, size_t j, size_t position) {
    double **row = &model->by_value[j][position];
    if (!*row)
        *row = allocate(model->capacity, sizeof **row);
    const size_t *positions = &model->positions[j * model->capacity];
    for (size_t i = model->count; i && !(*row)[i - 1]; i--)
        (*row)[i - 1] = exp(-knob_distance(&model->likeness->knobs[j], position, positions[i - 1]));
    return *row;
}

static void include_knob(score_model *model, size_t j, size_t position) {
    const double *part = value_likenesses(model, j, position);
    if (j)
        multiply(model->row, part, model->count);
    else
        memcpy(model->row, part, model->count * sizeof *part);
}

static void compare_with_known(score_model *model, setting_id setting) {
    for (size_t j = 0; j < model->likeness->count; j++)
        include_knob(model, j, knob_position(model->likeness->knobs[j].knob, setting));
}

const double *model_likenesses(score_model *model, size_t i) {
    for (size_t j = 0; j < model->likeness->count; j++)
        include_knob(model, j, model->positions[j * model->capacity + i]);
    return model->row;
}

void model_expect(score_model *model, setting_id setting) {
    const likeness *l = model->likeness;
    const size_t i = model->count;
    compare_with_known(model, setting);
    double *row = memcpy(factor_row(model, i), model->row, i * sizeof *row);
    solve(model, row);
    row[i] = sqrt(1 + l->noise - dot(row, row, i));
    for (size_t j = 0; j < l->count; j++)
        model->positions[j * model->capacity + i] = knob_position(l->knobs[j].knob, setting);
    model->count++;
}

/* The mean and the variance are the likeliest ones. That mean counts a cluster of alike settings
 * as little more than one, so it is not drawn to the good scores that a search gathers. */
static void take_scores(score_model *model, const double *scores) {
    const size_t count = model->scored = model->count;
    double *y = memcpy(model->pulls, scores, count * sizeof *y), *ones = model->row;
    for (size_t i = 0; i < count; i++)
        ones[i] = 1;
    solve(model, y);
    solve(model, ones);
    model->mean = dot(ones, y, count) / dot(ones, ones, count);
    for (size_t i = 0; i < count; i++)
        y[i] -= model->mean * ones[i];
    model->variance = fmax(dot(y, y, count) / (double)count, 1e-12);
    solve_transposed(model, y);
}

score_model model_create(const likeness *l, const setting_id *settings, const double *scores,
                         size_t count, size_t extra) {
    const size_t capacity = (count + extra + LANES - 1) / LANES * LANES;
    score_model model = {
        .likeness = l,
        .capacity = capacity,
        .positions = allocate(l->count * capacity, sizeof *model.positions),
        .factor = allocate(capacity * capacity, sizeof *model.factor),
        .pulls = allocate(capacity, sizeof *model.pulls),
        .by_value = allocate(l->count, sizeof *model.by_value),
        .row = allocate(capacity, sizeof *model.row),
    };
    for (size_t j = 0; j < l->count; j++)
        model.by_value[j] = allocate(l->knobs[j].knob->count, sizeof **model.by_value);
    for (size_t i = 0; i < count; i++)
        model_expect(&model, settings[i]);
    take_scores(&model, scores);
    return model;
}

void model_release(score_model *model) {
    for (size_t j = 0; j < model->likeness->count; j++) {
        for (size_t position = 0; position < model->likeness->knobs[j].knob->count; position++)
            free(model->by_value[j][position]);
        free(model->by_value[j]);
    }
    free(model->by_value);
    free(model->positions);
    free(model->factor);
    free(model->pulls);
    free(model->row);
}

double model_predict(score_model *model, setting_id setting) {
    compare_with_known(model, setting);
    return model->mean + dot(model->row, model->pulls, model->scored);
}

/* The mean of max(x, 0), for a normal x. */
static double positive_part(double mean, double variance) {
    const double deviation = sqrt(variance), z = mean / deviation;
    return mean * erfc(-z * M_SQRT1_2) / 2 + deviation * exp(-z * z / 2) / sqrt(2 * M_PI);
}

/* Each known setting takes a part from the variance, and the improvement falls with that. So most
 * settings are out of the race long before all parts are known. */
double model_improvement(score_model *model, setting_id setting, double best, double rival) {
    const double gain = best - model_predict(model, setting);
    double unexplained = 1;
    for (size_t i = 0, end = 0;; end = 2 * end + LANES) {
        for (; i < end && i < model->count; i++) {
            const double part = solve_step(model, model->row, i);
            unexplained -= part * part;
        }
        const double bound = positive_part(gain, DOUBT * model->variance * fmax(unexplained, 1e-9));
        if (bound <= rival)
            return 0;
        if (i == model->count)
            return bound;
    }
}

/* With the columns of the factor's inverse as rows, K^-1 is their dot products. */
double *model_inverse(const score_model *model) {
    const size_t n = model->count;
    double *columns = allocate(n * n, sizeof *columns), *inverse = allocate(n * n, sizeof *inverse);
    for (size_t i = 0; i < n; i++) {
        double *column = &columns[i * n];
        for (size_t j = i; j < n; j++) {
            const double *row = factor_row(model, j);
            column[j] = ((i == j) - dot(row + i, column + i, j - i)) / row[j];
        }
        for (size_t j = 0; j <= i; j++)
            inverse[i * n + j] = inverse[j * n + i] = dot(column + i, &columns[j * n + i], n - i);
    }
    free(columns);
    return inverse;
}
