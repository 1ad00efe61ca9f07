#include "tuner/search/blocking.h"

#include <math.h>

#include "expr/program.h"
#include "expr/run.h"
#include "measure/isolate.h"
#include "measure/race.h"
#include "runtime/dispatch/policy.h"
#include "support/memory.h"
#include "support/random.h"

#define WORTH_A_CHANGE 1.02
#define WORTH_THREADS 1.1
#define EFFORT 4.0 /* these few races decide for every formula */
#define SAMPLE_NS 500e3
enum {
    VARIABLES = 3,
    IN_CACHE = 1 << 15,
    LONGEST = 1 << 20,
    SHORTEST_SHARED = 1 << 13,
    LENGTHS = 8
};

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

/* The candidates are blockings. */
typedef struct {
    const elt_expr *expr;
    double *arrays; /* LONGEST elements for each variable, and for the output */
    size_t n;
} formula_problem;

static void run(const trial *t, size_t calls) {
    const formula_problem *p = t->problem;
    const elt_blocking *blocking = t->candidate;
    elt_input in[VARIABLES];
    for (size_t i = 0; i < VARIABLES; i++)
        in[i] = (elt_input){p->arrays + i * LONGEST, ELT_F64, 1};
    const elt_output out = {p->arrays + (size_t)VARIABLES * LONGEST, ELT_F64, 1};
    while (calls-- > 0)
        require_ok(elt_expr_run_with(p->expr, p->n, in, &out, t->threads, *blocking));
}

static void sample(trial *trials, size_t count, size_t rounds, double *ns) {
    sample_trials(&(runner){SAMPLE_NS, .run = run}, trials, count, rounds, ns);
}

static void race_block_sizes(formula_problem problem, double ns[BLOCK_SIZES]) {
    elt_blocking blockings[BLOCK_SIZES];
    trial trials[BLOCK_SIZES];
    for (size_t i = 0; i < BLOCK_SIZES; i++) {
        blockings[i] = (elt_blocking){SMALLEST_BLOCK_BYTES << i, NEVER_THREADED};
        trials[i] = (trial){&blockings[i], &problem, .threads = 1};
    }
    race(sample, trials, set_first(BLOCK_SIZES), EFFORT, ns);
}

/* Most programs compute between calls, and so find the pool asleep. */
static size_t search_threads_from(formula_problem problem, size_t block_bytes) {
    const elt_blocking eager = {block_bytes, 1};
    double gains[LENGTHS];
    size_t works[LENGTHS];
    for (size_t i = 0; i < LENGTHS; i++) {
        problem.n = (size_t)SHORTEST_SHARED << i;
        gains[i] = duel(sample, (trial){&eager, &problem, 1, .cold = true},
                        (trial){&eager, &problem, 2, .cold = true}, EFFORT);
        works[i] = problem.n * problem.expr->work;
    }
    return choose_threads_from(gains, works, LENGTHS);
}

elt_blocking search_blocking(int32_t most_threads) {
    static const elt_variable variables[VARIABLES] = {
        {"a", .dtype = ELT_F64}, {"b", .dtype = ELT_F64}, {"c", .dtype = ELT_F64}};
    const size_t length = (size_t)(VARIABLES + 1) * LONGEST;
    SCOPED double *arrays = allocate(length, sizeof *arrays);
    random_source source = {1};
    for (size_t i = 0; i < length; i++)
        arrays[i] = random_between(&source, 0.5, 1.5);
    elt_expr *exprs[FORMULAS];
    double ns[FORMULAS][BLOCK_SIZES];
    for (size_t f = 0; f < FORMULAS; f++) {
        require_ok(
            elt_expr_compile(formulas[f], variables, VARIABLES, ELT_TIER_ACCURATE, &exprs[f]));
        race_block_sizes((formula_problem){exprs[f], arrays, IN_CACHE}, ns[f]);
    }
    elt_blocking found = {choose_block_bytes(ns, FORMULAS, ELT_DEFAULT_BLOCKING.block_bytes), 0};
    if (most_threads > 1)
        found.threads_from =
            search_threads_from((formula_problem){exprs[0], arrays, 0}, found.block_bytes);
    for (size_t f = 0; f < FORMULAS; f++)
        elt_expr_free(exprs[f]);
    return found;
}
