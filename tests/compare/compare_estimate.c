/* The statistics against known values, and their intervals' coverage in seeded simulations. */
#include "gate/verdict/estimate.h"
#include "measure/stats.h"
#include "tests/compare/noise.h"
#include "tests/test.h"

#define assert_near(got, wanted, tolerance) assert_true(fabs((got) - (wanted)) <= (tolerance))

static void quantiles_match_the_tables(void **state) {
    (void)state;
    assert_near(student_quantile(0.025, 1), 12.7062, 1e-4);
    assert_near(student_quantile(0.025, 2), 4.3027, 1e-4);
    assert_near(student_quantile(0.025, 5), 2.5706, 1e-4);
    assert_near(student_quantile(0.005, 10), 3.1693, 1e-4);
    assert_near(student_quantile(0.0005, 23), 3.7676, 1e-4);
    assert_near(student_quantile(0.025, 1000000), 1.96, 3e-3);
    assert_near(student_quantile(1e-6, 1), 1 / tan(M_PI * 1e-6), 0.1);
}

static void paired_estimates_ignore_outliers(void **state) {
    (void)state;
    /* Clamped, these are 2 2 3 4 4, whose deviation is 1. */
    const estimate e = estimate_paired((const double[]){4, -90, 3, 500, 2}, 5);
    assert_near(e.change, 3, 1e-12);
    assert_near(e.error, sqrt(5) / 3, 1e-12);
    assert_int_equal(e.freedom, 2);
    assert_true(isinf(estimate_margin(estimate_paired((const double[]){1}, 1), 0.025)));
}

static void unpaired_estimates_are_welchs(void **state) {
    (void)state;
    /* Relative variances of the means: 1e-5 and 4e-5, so 25 / (1/9 + 16/9) = 13.2 degrees. */
    const estimate e = estimate_unpaired((summary){100, 1, 10}, (summary){200, 4, 10});
    assert_near(e.change, log(2), 1e-12);
    assert_near(e.error, sqrt(5e-5), 1e-12);
    assert_int_equal(e.freedom, 13);

    const estimate one_sided = estimate_unpaired((summary){100, 1, 4}, (summary){50, 0, 1});
    assert_near(one_sided.error, 0.01 * sqrt(1.25), 1e-12);
    assert_int_equal(one_sided.freedom, 3);
    assert_int_equal(estimate_unpaired((summary){1, 0, 1}, (summary){2, 0, 1}).freedom, 0);
    assert_near(robust_deviation((const double[]){1, 2, 3, 4, 1000}, 5), 1.4826, 1e-12);
}

static void judgements_need_size_and_certainty(void **state) {
    (void)state;
    assert_int_equal(estimate_judge((estimate){0.02, 1e-9, 10}, 0.03, 0, 0.005), JUDGED_SAME);
    assert_int_equal(estimate_judge((estimate){0.05, 0.01, 10}, 0.03, 0, 0.005), JUDGED_SLOWER);
    assert_int_equal(estimate_judge((estimate){0.05, 0.01, 10}, 0.03, 0.03, 0.005), JUDGED_UNSURE);
    assert_int_equal(estimate_judge((estimate){0.05, 0.02, 10}, 0.03, 0, 0.005), JUDGED_UNSURE);
    assert_int_equal(estimate_judge((estimate){-0.05, 0.01, 10}, 0.03, 0, 0.005), JUDGED_FASTER);
    assert_int_equal(estimate_judge((estimate){-0.05, 0.02, 10}, 0.03, 0, 0.005), JUDGED_SAME);
}

enum { TRIALS = 2000, SAMPLES = 12 };

static summary draw(random_source *random, double mean, double deviation, double *x) {
    for (size_t i = 0; i < SAMPLES; i++)
        x[i] = mean + normal_noise(random, deviation);
    return (summary){stats_mean(x, SAMPLES), stats_deviation(x, SAMPLES), SAMPLES};
}

static void intervals_cover_95_percent(void **state) {
    (void)state;
    random_source random = {1};
    int paired = 0, unpaired = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double x[SAMPLES];
        const summary base = draw(&random, 100, 1, x), head = draw(&random, 110, 4, x);
        const estimate u = estimate_unpaired(base, head), p = estimate_paired(x, SAMPLES);
        unpaired += fabs(u.change - log(1.1)) <= estimate_margin(u, SHOWN_RISK);
        paired += fabs(p.change - 110) <= estimate_margin(p, SHOWN_RISK);
    }
    assert_in_range(paired, TRIALS * 93 / 100, TRIALS * 97 / 100);
    assert_in_range(unpaired, TRIALS * 93 / 100, TRIALS * 97 / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(quantiles_match_the_tables),
                                       cmocka_unit_test(paired_estimates_ignore_outliers),
                                       cmocka_unit_test(unpaired_estimates_are_welchs),
                                       cmocka_unit_test(judgements_need_size_and_certainty),
                                       cmocka_unit_test(intervals_cover_95_percent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
