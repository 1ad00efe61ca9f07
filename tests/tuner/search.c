/* The search, on a backend that computes its samples from a model and so needs no clock. */
#include <math.h>

#include "measure/race.h"
#include "support/random.h"
#include "tests/runtime/support.h"
#include "tuner/search/audit.h"
#include "tuner/search/libm.h"
#include "tuner/search/search.h"

enum { CACHED = 3000000, LARGEST_BYTES = 128 << 20 }; /* CACHED is in elements */

typedef struct {
    const char *algorithm;
    double call_ns, cached_ns, uncached_ns; /* the last two for each element */
    double reader_ns;                       /* for each element that it keeps out of the cache */
} model;

static const model plain = {"poly", 4, 0.5, 1, 0}, unrolled = {"poly", 24, 0.3, 1, 0},
                   stream = {"poly", 60, 0.6, 0.6, 0}, scalar = {"libm", 2, 8, 8, 0};

static struct {
    model models[MAX_CANDIDATES];
    elt_variant variants[MAX_CANDIDATES];
    size_t samples[MAX_CANDIDATES], last_checked;
    double jitter, interruptions; /* the most that a sample is off; the share that are hit */
    double wake_ns, parallel_share, spent_ns;
    size_t spell_length, spell_samples; /* threads take spell_factor of the time for so long */
    double spell_factor;
    int32_t thread_counts[4];
    random_source random;
    variant_list list;
    search search;
} world;

static size_t index_of(const elt_variant *v) { return (size_t)(v - world.variants); }

static bool is_libm(const elt_variant *v) { return v == libm_loop(ELT_OP_SIN, ELT_F32); }

static const model *model_of(const elt_variant *v) {
    return is_libm(v) ? &scalar : &world.models[index_of(v)];
}

static double true_ns(const elt_variant *v, size_t n) {
    const model *m = model_of(v);
    return m->call_ns + (double)n * (n < CACHED ? m->cached_ns : m->uncached_ns);
}

static double noisy_ns(const trial *t, double drift) {
    const op_problem *p = t->problem;
    double ns = true_ns(t->candidate, p->n);
    if (p->read_back && p->n < CACHED)
        ns += (double)p->n * model_of(t->candidate)->reader_ns;
    if (t->threads > 1 && world.spell_samples > 0 && p->n == world.spell_length) {
        world.spell_samples--;
        return ns * world.spell_factor;
    }
    if (t->threads > 1)
        ns = world.wake_ns * t->threads +
             ns * (1 - world.parallel_share + world.parallel_share / t->threads);
    if (random_between(&world.random, 0, 1) < world.interruptions)
        ns += random_between(&world.random, 0, 1e6) / (double)t->iterations;
    return ns * drift * (1 + random_between(&world.random, 0, world.jitter));
}

static void sample(trial *trials, size_t count, size_t rounds, double *ns) {
    for (size_t round = 0; round < rounds; round++) {
        const double drift = 1 + random_between(&world.random, 0, world.jitter);
        for (size_t i = 0; i < count; i++) {
            trial *t = &trials[i];
            t->iterations =
                t->cold ? 1 : (size_t)ceil(30e3 / true_ns(t->candidate, trial_length(t)));
            ns[i * rounds + round] = noisy_ns(t, drift);
            world.spent_ns += ns[i * rounds + round] * (double)t->iterations;
            if (!is_libm(t->candidate))
                world.samples[index_of(t->candidate)]++;
        }
    }
}

static bool always_agrees(const elt_variant *v, size_t n) {
    (void)v;
    world.last_checked = n;
    return true;
}

static const backend computed = {.largest_bytes = LARGEST_BYTES,
                                 .thread_counts = world.thread_counts,
                                 .sample = sample,
                                 .agrees_with_short_calls = always_agrees};

static elt_plan only_variant(size_t v) {
    return (elt_plan){.bands = {{SIZE_MAX, &world.variants[v], .threads = 1}}};
}

/* The first model is the incumbent. */
static void create(const model *models, size_t count) {
    memset(&world, 0, sizeof world);
    world.list = (variant_list){.key = {ELT_OP_SIN, ELT_F32, ELT_TIER_ACCURATE}, .count = count};
    for (size_t v = 0; v < count; v++) {
        world.models[v] = models[v];
        world.variants[v].def =
            (elt_variant_def){.op = ELT_OP_SIN, .dtype = ELT_F32, .algorithm = models[v].algorithm};
        world.list.variants[v] = &world.variants[v];
        world.list.verdicts[v].passed = true;
    }
    world.search = (search){.backend = &computed,
                            .effort = 1,
                            .untuned = only_variant(0),
                            .incumbent = only_variant(0)};
}

#define CREATE(...) create((model[]){__VA_ARGS__}, COUNT_OF(((model[]){__VA_ARGS__})))

static const elt_plan *run_search(void) {
    search_run(&world.list, &world.search);
    return &world.search.plan;
}

static size_t chosen_at(size_t n) { return index_of(elt_band_for(&world.search.plan, n)->variant); }

static void finds_crossovers(void **state) {
    (void)state;
    CREATE(plain, unrolled, stream, scalar);
    const elt_plan *plan = run_search();
    assert_int_equal(band_count(plan), 3);
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(index_of(plan->bands[i].variant), i);
    assert_in_range(band_from(plan, 1), 90, 111);
    assert_in_range(band_from(plan, 2), CACHED / 1.25, CACHED * 1.25);
    assert_int_equal(index_of(plan->bands[1].runner_up), 0);
    assert_in_range(plan->bands[1].margin_permille, 500, 667);
    assert_float_equal(search_speedup(&world.search, &world.list, &world.search.untuned).best,
                       1 / 0.6, 0.01);
    assert_float_equal(world.search.over_libm, 8 / 0.31, 0.2);
}

static void any_of_a_full_list_can_win(void **state) {
    (void)state;
    static model models[MAX_CANDIDATES];
    for (size_t v = 0; v < MAX_CANDIDATES; v++)
        models[v] = (model){"poly", 100, 2, 2, 0};
    const size_t winners[] = {MAX_CANDIDATES - 1, 63, 64};
    models[winners[0]] = plain;
    models[winners[1]] = unrolled;
    models[winners[2]] = stream;
    create(models, MAX_CANDIDATES);
    const elt_plan *plan = run_search();
    assert_int_equal(band_count(plan), 3);
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(index_of(plan->bands[i].variant), winners[i]);
    for (size_t v = 0; v < MAX_CANDIDATES; v++)
        assert_true(world.samples[v] > 0);
}

static void our_variants_for_long_arrays_stay_off_short_ones(void **state) {
    (void)state;
    for (size_t earliest = 256; earliest <= 1 << 20; earliest *= 64) {
        CREATE(plain, {"poly", 2, 0.3, 0.6, 0});
        world.variants[1].def.default_from = 4 * earliest * sizeof(float);
        assert_in_range(band_from(run_search(), 1), earliest, earliest * 1.5);
        assert_null(world.search.plan.bands[0].runner_up);
    }
    CREATE(plain, {"poly", 2, 0.3, 0.6, 0});
    world.variants[1].def.default_from = 16 << 20;
    world.variants[1].plugin = 1;
    run_search();
    assert_int_equal(chosen_at(1), 1);
}

static void a_runner_up_need_not_run_on_the_shortest_arrays(void **state) {
    (void)state;
    CREATE(scalar, {"poly", 4, 0.51, 1.02, 0}, plain);
    world.variants[1].def.default_from = 64 * sizeof(float);
    const elt_band *band = run_search()->bands;
    assert_int_equal(index_of(band->runner_up), 1);
    assert_in_range(band->margin_permille, 10, 20);
}

static void a_variant_pays_for_what_it_costs_the_reader(void **state) {
    (void)state;
    CREATE(plain, {"poly", 4, 0.3, 0.6, .reader_ns = 0.4});
    run_search();
    assert_int_equal(chosen_at(CACHED / 2), 0);
    assert_int_equal(chosen_at((size_t)CACHED * 2), 1);
}

static void no_gain_elsewhere_pays_for_being_slower_than_the_default(void **state) {
    (void)state;
    CREATE({"poly", 8, 0.5, 1, 0}, {"table", 4, 0.525, 1.05, 0});
    run_search();
    assert_int_equal(chosen_at(10000), 0);
}

static size_t chosen_where_the_default_streams(double cached_ns, double uncached_ns) {
    enum { FROM = 1 << 20 };
    CREATE({"poly", 4, cached_ns, uncached_ns, 0}, {"poly", 4, 1, 1, 0});
    world.variants[1].def.default_from = FROM * sizeof(float);
    world.variants[1].def.flags |= ELT_VARIANT_STREAMS;
    world.search.untuned.bands[0].last = FROM - 1;
    world.search.untuned.bands[1] = only_variant(1).bands[0];
    world.search.incumbent = world.search.untuned;
    run_search();
    return chosen_at(FROM);
}

static void plain_stores_must_win_clearly_where_the_default_streams(void **state) {
    (void)state;
    assert_int_equal(chosen_where_the_default_streams(0.9, 0.9), 1);
    assert_int_equal(chosen_where_the_default_streams(0.3, 1), 1);
    assert_int_equal(chosen_where_the_default_streams(0.7, 0.7), 0);
}

static void a_default_that_is_far_behind_is_still_timed(void **state) {
    (void)state;
    CREATE(scalar, plain);
    run_search();
    const survey *s = &world.search.survey;
    for (size_t i = 0; i < s->count; i++)
        assert_true(set_has(s->lengths[i].timed, 0));
}

static void a_slight_gain_keeps_the_default(void **state) {
    (void)state;
    CREATE(plain, {"poly", 4, 0.5, 0.95, 0});
    assert_true(run_search()->keeps_default);
    assert_int_equal(chosen_at(SIZE_MAX), 0);

    CREATE(plain, stream);
    assert_false(run_search()->keeps_default);
    CREATE(plain, scalar);
    world.list.verdicts[1].passed = false;
    assert_false(run_search()->keeps_default);
}

static void drops_clear_losers_early(void **state) {
    (void)state;
    CREATE(plain, {"poly", 4, 0.505, 1, 0}, {"poly", 40, 5, 5, 0});
    world.jitter = 0.05;
    run_search();
    assert_true(3 * world.samples[2] < world.samples[1]);
    const survey *s = &world.search.survey;
    const candidate_set timed = s->lengths[s->count - 1].timed;
    assert_true(set_has(timed, 0) && set_has(timed, 1) && !set_has(timed, 2));
}

static void the_incumbent_keeps_a_tie(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        CREATE(plain, plain, {"poly", 4, 0.499, 0.998, 0}, scalar);
        world.search.untuned = only_variant(3);
        world.random.state = seed;
        world.jitter = 0.02;
        world.search.incumbent = only_variant(seed % 2);
        assert_int_equal(band_count(run_search()), 1);
        assert_int_equal(chosen_at(1), seed % 2);
    }
}

static void a_plan_has_one_algorithm(void **state) {
    (void)state;
    CREATE(plain, {"table", 100, 0.2, 0.2, 0}, {"table", 20, 0.25, 0.25, 0});
    run_search();
    assert_int_equal(chosen_at(1), 2); /* although the first is five times as fast there */
    assert_int_equal(chosen_at(CACHED), 1);

    /* Bits that are promised must also have been seen. */
    CREATE(plain, unrolled);
    world.list.verdicts[1].hash = 1;
    assert_int_equal(band_count(run_search()), 1);
}

static void a_failed_variant_is_never_run(void **state) {
    (void)state;
    CREATE({"poly", 1, 0.01, 0.01, 0}, plain);
    world.list.verdicts[0].passed = false;
    assert_int_equal(band_count(run_search()), 1);
    assert_int_equal(chosen_at(1), 1);
    assert_null(world.search.plan.bands[0].runner_up);
    assert_int_equal(world.samples[0], 0);
}

static void a_workload_changes_the_choice(void **state) {
    (void)state;
    static const usage short_calls = {.calls[3] = 1000, .elements[3] = 10000};
    CREATE(plain, {"table", 20, 0.25, 0.5, 0});
    run_search();
    assert_int_equal(chosen_at(10), 1);
    CREATE({"table", 20, 0.25, 0.5, 0}, plain);
    world.search.usage = &short_calls;
    run_search();
    assert_int_equal(chosen_at(10), 1);
    assert_float_equal(search_usage_ns(&world.search, &world.list, &world.search.plan), 9000, 1);
    assert_float_equal(search_usage_ns(&world.search, &world.list, &world.search.untuned), 22500,
                       1);
}

static int32_t threads_at(size_t n) { return elt_band_for(&world.search.plan, n)->threads; }

static void search_with_cores(double parallel_share) {
    memcpy(world.thread_counts, (int32_t[]){6, 32, 64, 0}, sizeof world.thread_counts);
    world.wake_ns = 10e3;
    world.parallel_share = parallel_share;
    run_search();
}

static void threads_start_where_they_pay(void **state) {
    (void)state;
    CREATE(plain, unrolled, stream);
    search_with_cores(1);
    assert_int_equal(threads_at(240000), 1); /* up to here, waking six takes what they save */
    assert_int_equal(threads_at(600000), 6);

    /* A slow kernel's survey stops long before all cores pay. */
    CREATE(scalar);
    search_with_cores(1);
    assert_true(world.search.survey.lengths[world.search.survey.count - 1].n < 1 << 20);
    assert_int_equal(threads_at(SIZE_MAX), 64);
    assert_true(world.last_checked > 2 << 20);

    CREATE(plain);
    search_with_cores(0.05);
    assert_int_equal(threads_at(SIZE_MAX), 1);
}

static void the_incumbents_threads_keep_a_tie(void **state) {
    (void)state;
    CREATE(plain);
    plan_add_threads(&world.search.incumbent, 1 << 20, 64);
    search_with_cores(0.05);
    assert_int_equal(threads_at((1 << 20) - 1), 1);
    assert_int_equal(threads_at(SIZE_MAX), world.thread_counts[0]);
}

static int32_t threads_after_spell(size_t races, double factor, bool incumbent_has_them) {
    CREATE(plain);
    if (incumbent_has_them)
        plan_add_threads(&world.search.incumbent, 1 << 19, 2);
    world.thread_counts[0] = 2;
    world.spell_length = 1 << 19;
    world.spell_samples = 2 * races; /* a clear race ends after two rounds */
    world.spell_factor = factor;
    run_search();
    return threads_at(world.spell_length);
}

static void a_passing_spell_moves_no_threads(void **state) {
    (void)state;
    assert_int_equal(threads_after_spell(2, 0.5, false), 1);
    assert_int_equal(threads_after_spell(100, 0.5, false), 2);
    assert_int_equal(threads_after_spell(1, 2, true), 2);
    assert_int_equal(threads_after_spell(100, 2, true), 1);
}

/* Twelve variants of one algorithm, each of which might win somewhere. */
static void create_at_random(uint64_t seed) {
    random_source r = {seed};
    model models[12];
    for (size_t v = 0; v < COUNT_OF(models); v++) {
        const double cached = random_between(&r, 0.3, 0.6);
        models[v] =
            (model){"poly", random_between(&r, 3, 30), cached, random_between(&r, 0.6, 1), 0};
    }
    create(models, COUNT_OF(models));
    world.random = r;
}

static double true_regret(size_t n) {
    double best = INFINITY;
    for (size_t v = 0; v < world.list.count; v++)
        best = fmin(best, true_ns(&world.variants[v], n));
    return true_ns(&world.variants[chosen_at(n)], n) / best - 1;
}

static void regret_stays_low_under_noise(void **state) {
    (void)state;
    enum { WORLDS = 40, SIZES = 20 };
    double regrets[WORLDS * SIZES];
    size_t count = 0, sizes[SIZES];
    for (uint64_t seed = 0; seed < WORLDS; seed++) {
        create_at_random(seed);
        world.jitter = 0.1;
        world.interruptions = 0.1;
        assert_in_range(band_count(run_search()), 1, MAX_DRAFT_BANDS);
        assert_true(world.spent_ns < 1.2e9);
        for (size_t i = audit_sizes(LARGEST_BYTES / 8, 8, SIZES, seed, sizes); i-- > 0;)
            regrets[count++] = true_regret(sizes[i]);
    }
    const audit_score score = audit_score_of(regrets, count);
    if (score.mean > 0.02 || score.close < 0.95)
        fail_msg("mean %.4f, and %.3f within 5%%", score.mean, score.close);
}

static void an_audit_measures_regret_off_the_surveyed_lengths(void **state) {
    (void)state;
    CREATE({"poly", 5, 0.5, 0.5, 0}, {"poly", 4, 0.4, 0.4, 0}, {"table", 2.5, 0.25, 0.25, 0});
    audit a = {.backend = &computed, .plan = only_variant(0), .sizes = 10};
    audit_run(&world.list, &a);
    assert_int_equal(a.count, 10);
    size_t surveyed[MAX_LENGTHS];
    const size_t lengths = survey_lengths(LARGEST_BYTES / 8, 8, surveyed);
    for (const audit_case *c = a.cases; c < a.cases + a.count; c++) {
        assert_float_equal(c->regret, 1, 1e-6);
        assert_float_equal(c->regret_alike, 0.25, 1e-6);
        for (size_t i = 0; i < lengths; i++)
            assert_int_not_equal(c->n, surveyed[i]);
    }
    assert_true(audit_finds_fault(a.cases, a.count));
}

static void an_audit_fails_only_plain_faults(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        create_at_random(seed);
        world.jitter = world.interruptions = 0.1;
        audit fresh = {.backend = &computed, .plan = *run_search(), .sizes = 10, .seed = seed};
        audit stale = fresh;
        audit_run(&world.list, &fresh);
        assert_false(audit_finds_fault(fresh.cases, fresh.count));
        world.models[chosen_at(10000)].cached_ns *= 2;
        audit_run(&world.list, &stale);
        assert_true(audit_finds_fault(stale.cases, stale.count));
    }
    const audit_case unlucky_tail[] = {{.n = 17, .regret = 0.9, .is_faulty = true},
                                       {.n = 5000, .regret = 0.9}};
    assert_false(audit_finds_fault(unlucky_tail, 2));
    assert_true(audit_score_of((double[]){0.2, 0.03, 0.03}, 3).good);
    assert_false(audit_score_of((double[]){0.2, 0.2, 0}, 3).good);
}

static void one_interruption_loses_no_race(void **state) {
    (void)state;
    const double leader[] = {100, 101, 100, 102, 100}, hit[] = {900, 99, 101, 100, 101};
    assert_false(race_is_lost(hit, leader, 2));
    assert_float_equal(race_ratio(hit, leader, 2), 0.99, 1e-6);
    assert_float_equal(race_ratio(hit, leader, 5), 1.01, 1e-6);
    assert_true(race_is_lost((double[]){130, 131}, leader, 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_crossovers),
        cmocka_unit_test(any_of_a_full_list_can_win),
        cmocka_unit_test(our_variants_for_long_arrays_stay_off_short_ones),
        cmocka_unit_test(a_runner_up_need_not_run_on_the_shortest_arrays),
        cmocka_unit_test(a_variant_pays_for_what_it_costs_the_reader),
        cmocka_unit_test(a_default_that_is_far_behind_is_still_timed),
        cmocka_unit_test(a_slight_gain_keeps_the_default),
        cmocka_unit_test(no_gain_elsewhere_pays_for_being_slower_than_the_default),
        cmocka_unit_test(plain_stores_must_win_clearly_where_the_default_streams),
        cmocka_unit_test(a_passing_spell_moves_no_threads),
        cmocka_unit_test(an_audit_fails_only_plain_faults),
        cmocka_unit_test(drops_clear_losers_early),
        cmocka_unit_test(the_incumbent_keeps_a_tie),
        cmocka_unit_test(a_plan_has_one_algorithm),
        cmocka_unit_test(a_failed_variant_is_never_run),
        cmocka_unit_test(a_workload_changes_the_choice),
        cmocka_unit_test(threads_start_where_they_pay),
        cmocka_unit_test(the_incumbents_threads_keep_a_tie),
        cmocka_unit_test(regret_stays_low_under_noise),
        cmocka_unit_test(an_audit_measures_regret_off_the_surveyed_lengths),
        cmocka_unit_test(one_interruption_loses_no_race)};
    return elt_init() || cmocka_run_group_tests(tests, NULL, NULL);
}
