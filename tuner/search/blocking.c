#include "tuner/search/blocking.h"

#include <math.h>
#include <stdlib.h>

#include "expr/program.h"
#include "expr/run.h"
#include "measure/sampling.h"
#include "measure/stats.h"
#include "runtime/dispatch/policy.h"
#include "support/memory.h"
#include "tuner/measure/isolate.h"

#define WORTH_A_CHANGE 1.02
#define WORTH_THREADS 1.1
enum { VARIABLES = 3, IN_CACHE = 1 << 15, LONGEST = 1 << 20, SHORTEST_SHARED = 1 << 13, RUNGS = 8 };

/* Few values at once, many, and cheap ones alone. */
static const char *const formulas[] = {
    "a * exp(-0.5 * ((b - c) / a)**2)",
    "sqrt(sin(a - b)**2 + cos(a) * cos(b) * tanh(c)**2) + log(a * b) * erf(c / b) - exp(-a) * c",
    "where(a < b, a * c + b, (a - b) * (b + c)) / (a + 2)"};
enum { FORMULAS = sizeof formulas / sizeof *formulas };

size_t choose_block_bytes(const double (*ns)[BLOCK_SIZES], size_t count, size_t usual_bytes) {
    size_t best = usual_bytes;
    double least = INFINITY;
    for (size_t size = 0; size < BLOCK_SIZES; size++) {
        const size_t bytes = SMALLEST_BLOCK_BYTES << size;
        double log_time = 0;
        for (size_t f = 0; f < count; f++)
            log_time += log(ns[f][size] * (bytes == usual_bytes ? 1 : WORTH_A_CHANGE));
        best = log_time < least ? bytes : best;
        least = fmin(least, log_time);
    }
    return best;
}

/* A gain counts only if it lasts on all longer runs. */
size_t choose_threads_from(const double *gains, const size_t *works, size_t count) {
    size_t from = NEVER_THREADED;
    while (count > 0 && gains[--count] > WORTH_THREADS)
        from = works[count];
    return from;
}

typedef struct {
    const elt_expr *expr;
    double *arrays; /* LONGEST elements for each variable, and for the output */
    size_t n;
    int32_t threads;
    elt_blocking blocking;
} attempt;

static void run_attempt(void *state, size_t iterations) {
    const attempt *a = state;
    elt_input in[VARIABLES];
    for (size_t i = 0; i < VARIABLES; i++)
        in[i] = (elt_input){a->arrays + i * LONGEST, ELT_F64, 1};
    const elt_output out = {a->arrays + (size_t)VARIABLES * LONGEST, ELT_F64, 1};
    while (iterations-- > 0)
        if (elt_expr_run_with(a->expr, a->n, in, &out, a->threads, a->blocking) != ELT_OK)
            isolation_fail(NULL, "%s", elt_last_error());
}

/* Most programs compute between calls, and so find the pool asleep. */
static void let_pool_sleep(void *state) {
    enum { PAUSE_NS = 300000 };
    (void)state;
    for (const double start = shim_now(); shim_now() - start < PAUSE_NS;)
        continue;
}

static void time_attempts(attempt *attempts, size_t count, void (*prepare)(void *), double *ns) {
    shim_job jobs[BLOCK_SIZES];
    double samples[BLOCK_SIZES * BLOCKING_ROUNDS];
    for (size_t i = 0; i < count; i++)
        jobs[i] = (shim_job){run_attempt, .prepare = prepare, &attempts[i], prepare ? 1 : 4};
    if (!sampling_interleave(jobs, count, BLOCKING_ROUNDS, &(random_source){1}, samples))
        isolation_fail(NULL, SHIM_FAILURE);
    for (size_t i = 0; i < count; i++)
        ns[i] = stats_median(&samples[i * BLOCKING_ROUNDS], BLOCKING_ROUNDS);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the attempts write to them */
static size_t search_block_bytes(elt_expr *const *exprs, double *arrays) {
    double ns[FORMULAS][BLOCK_SIZES];
    for (size_t f = 0; f < FORMULAS; f++) {
        attempt attempts[BLOCK_SIZES];
        for (size_t i = 0; i < BLOCK_SIZES; i++)
            attempts[i] = (attempt){
                exprs[f], arrays, IN_CACHE, 1, {SMALLEST_BLOCK_BYTES << i, NEVER_THREADED}};
        time_attempts(attempts, BLOCK_SIZES, NULL, ns[f]);
    }
    return choose_block_bytes(ns, FORMULAS, ELT_DEFAULT_BLOCKING.block_bytes);
}

static size_t search_threads_from(const elt_expr *expr, double *arrays, size_t block_bytes) {
    double gains[RUNGS];
    size_t works[RUNGS];
    for (size_t i = 0; i < RUNGS; i++) {
        const size_t n = (size_t)SHORTEST_SHARED << i;
        attempt attempts[] = {{expr, arrays, n, 1, {block_bytes, 1}},
                              {expr, arrays, n, 2, {block_bytes, 1}}};
        double ns[2];
        time_attempts(attempts, 2, let_pool_sleep, ns);
        gains[i] = ns[0] / ns[1];
        works[i] = n * expr->work;
    }
    return choose_threads_from(gains, works, RUNGS);
}

elt_blocking search_blocking(int32_t most_threads) {
    static const elt_variable variables[VARIABLES] = {
        {"a", .dtype = ELT_F64}, {"b", .dtype = ELT_F64}, {"c", .dtype = ELT_F64}};
    const size_t length = (size_t)(VARIABLES + 1) * LONGEST;
    double *arrays = allocate(length, sizeof *arrays);
    random_source source = {1};
    for (size_t i = 0; i < length; i++)
        arrays[i] = random_between(&source, 0.5, 1.5);
    elt_expr *exprs[FORMULAS];
    for (size_t f = 0; f < FORMULAS; f++)
        if (elt_expr_compile(formulas[f], variables, VARIABLES, ELT_TIER_ACCURATE, &exprs[f]) !=
            ELT_OK)
            isolation_fail(NULL, "%s", elt_last_error());

    elt_blocking found = {search_block_bytes(exprs, arrays), 0};
    if (most_threads > 1)
        found.threads_from = search_threads_from(exprs[0], arrays, found.block_bytes);
    for (size_t f = 0; f < FORMULAS; f++)
        elt_expr_free(exprs[f]);
    free(arrays);
    return found;
}
