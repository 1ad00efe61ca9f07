/* The engine on candidates that are no variants: ways to transpose a matrix, on shapes of two
 * sizes. Their times come from a model, so that no test needs a quiet machine. */
#include <string.h>

#include "measure/examine.h"
#include "measure/race.h"
#include "measure/shim.h"
#include "tests/tuner/support.h"

enum { MOST_ELEMENTS = 4096, SHAPES = 3 };

typedef struct {
    size_t rows, columns;
} shape;

typedef struct {
    const char *name;
    void (*transpose)(const int *in, int *out, shape s);
    double row_ns, column_ns;
} way;

static const shape shapes[SHAPES] = {{4, 1024}, {1024, 4}, {64, 64}};
static int in[MOST_ELEMENTS], out[MOST_ELEMENTS];

static void right(const int *from, int *to, shape s) {
    for (size_t i = 0; i < s.rows * s.columns; i++)
        to[i % s.columns * s.rows + i / s.columns] = from[i];
}

static void wrong(const int *from, int *to, shape s) {
    memcpy(to, from, s.rows * s.columns * sizeof *from);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): all of them have one type */
static void crashes(const int *from, int *to, shape s) {
    (void)from, (void)to, (void)s;
    raise(SIGTRAP);
}

/* It passes the check, whose shape is small. */
static void hangs_when_tall(const int *from, int *to, shape s) {
    while (s.rows > 1000)
        pause();
    right(from, to, s);
}

enum { WRONG, BY_ROWS, CRASHES, BY_COLUMNS, HANGS, TILED, WAYS };
static const way ways[WAYS] = {{"wrong", wrong, 1, 1},           {"by rows", right, 100, 1},
                               {"crashes", crashes, 1, 1},       {"by columns", right, 1, 100},
                               {"hangs", hangs_when_tall, 1, 1}, {"tiled", right, 10, 10}};

static void check(candidate_list list, const void *context) {
    const shape s = *(const shape *)context;
    for (size_t i = 0; i < MOST_ELEMENTS; i++)
        in[i] = (int)i;
    for (size_t c = 0; c < list.count; c++) {
        const way *w = list.candidates[c];
        isolation_watch(w);
        w->transpose(in, out, s);
        isolation_watch(NULL);
        list.verdicts[c] = (verdict){.passed = out[1] == in[s.columns], .failure = "it is wrong"};
    }
}

static double run_timed(const trial *t, size_t calls) {
    const way *w = t->candidate;
    const shape s = *(const shape *)t->problem;
    w->transpose(in, out, s);
    return (double)calls * (w->row_ns * (double)s.rows + w->column_ns * (double)s.columns);
}

static void sample(trial *trials, size_t count, size_t rounds, double *ns) {
    sample_trials(&(runner){30e3, .run_timed = run_timed}, trials, count, rounds, ns);
}

typedef struct {
    size_t attempts, winners[SHAPES];
    double over_tiled[SHAPES];
} findings;

static void count_attempt(void *job) { ((findings *)job)->attempts++; }

static void race_on_each_shape(candidate_list list, const void *context, void *job) {
    (void)context;
    findings *found = job;
    for (size_t s = 0; s < SHAPES; s++) {
        trial trials[WAYS];
        candidate_set passed = {0};
        for (size_t c = 0; c < list.count; c++) {
            trials[c] = (trial){list.candidates[c], &shapes[s], .threads = 1};
            set_add(&passed, list.verdicts[c].passed ? c : NO_CANDIDATE);
        }
        double ns[WAYS];
        race(sample, trials, passed, 1, ns);
        const size_t winner = found->winners[s] = fastest_of(ns, passed);
        found->over_tiled[s] = duel(sample, trials[TILED], trials[winner], 1);
    }
}

static const void *candidates[WAYS];
static verdict verdicts[WAYS];

static isolation_end examine_ways(size_t first, size_t count, findings *found, double seconds) {
    for (size_t c = 0; c < WAYS; c++) {
        candidates[c] = &ways[c];
        verdicts[c] = (verdict){.passed = true};
    }
    const examination how = {check, race_on_each_shape, count_attempt, &(shape){3, 5},
                             found, sizeof(shape),      sizeof *found, .on_threads = false};
    isolation_failure failure;
    return examine((candidate_list){count, candidates + first, verdicts + first}, &how,
                   (isolation_limits){shim_now() + seconds * 1e9, 0.3}, &failure);
}

static void each_shape_finds_its_winner_past_all_faults(void **state) {
    (void)state;
    findings found = {0};
    assert_int_equal(examine_ways(0, WAYS, &found, INFINITY), ISOLATION_DONE);
    assert_int_equal(found.attempts, 3);
    for (size_t c = 0; c < WAYS; c++)
        assert_int_equal(verdicts[c].passed, ways[c].transpose == right);
    assert_string_equal(verdicts[WRONG].failure, "it is wrong");
    assert_non_null(strstr(verdicts[CRASHES].failure, "it crashed"));
    assert_string_equal(verdicts[HANGS].failure, "it hung for more than 0.3 s");
    assert_memory_equal(found.winners, ((size_t[]){BY_ROWS, BY_COLUMNS, TILED}),
                        sizeof found.winners);
    assert_float_equal(found.over_tiled[0], 10280.0 / 1424, 1e-4);
    assert_float_equal(found.over_tiled[2], 1, 1e-4);
}

static void so_it_does_in_a_kept_child(void **state) {
    isolation_keep_child(true);
    each_shape_finds_its_winner_past_all_faults(state);
    each_shape_finds_its_winner_past_all_faults(state);
}

static void it_fails_if_none_is_left_and_stops_at_the_deadline(void **state) {
    (void)state;
    findings found = {0};
    assert_int_equal(examine_ways(WRONG, 1, &found, INFINITY), ISOLATION_FAILED);
    assert_int_equal(examine_ways(CRASHES, 1, &found, INFINITY), ISOLATION_FAILED);
    assert_int_equal(examine_ways(0, WAYS, &found, 0), ISOLATION_STOPPED);
    assert_true(verdicts[WRONG].passed && found.over_tiled[0] == 0);
}

static void a_lucky_winner_loses_on_fresh_samples(void **state) {
    (void)state;
    trial trials[WAYS];
    candidate_set again = only(BY_ROWS);
    set_add(&again, TILED);
    FOR_EACH_IN(c, again) { trials[c] = (trial){&ways[c], &shapes[2], .threads = 1}; }
    double ns[WAYS] = {[BY_ROWS] = 640, [BY_COLUMNS] = 3232, [TILED] = 700};
    race_again(sample, trials, again, 1, ns);
    assert_float_equal(ns[TILED], 640, 1e-3); /* the machine was twice as fast then */
    assert_float_equal(ns[BY_ROWS], 3232, 1e-2);
    assert_true(ns[BY_COLUMNS] == 3232);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_finds_its_winner_past_all_faults),
        cmocka_unit_test(it_fails_if_none_is_left_and_stops_at_the_deadline),
        cmocka_unit_test(a_lucky_winner_loses_on_fresh_samples),
        cmocka_unit_test(so_it_does_in_a_kept_child)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
