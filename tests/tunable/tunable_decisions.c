/* The decisions of a kernel's tuning that are pure functions. */
#include <string.h>

#include "support/memory.h"
#include "support/random.h"
#include "tests/test.h"
#include "tuner/kernel/confirm.h"
#include "tuner/testbed/awkward.h"
#include "tuner/testbed/numbers.h"

/* How often, in a hundred, a variant with this true gain is confirmed under 30% of noise. */
static double confirmations(double gain, size_t rounds) {
    enum { REPEATS = 4000 };
    random_source random = {rounds};
    size_t confirmed = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double usual[31], other[31];
        for (size_t i = 0; i < rounds; i++) {
            usual[i] = gain * random_between(&random, 1, 1.3);
            other[i] = random_between(&random, 1, 1.3);
        }
        confirmed += is_worth_serving(estimate_gain(usual, other, rounds));
    }
    return 100.0 * (double)confirmed / REPEATS;
}

static void only_a_real_gain_is_confirmed(void **state) {
    (void)state;
    for (size_t rounds = 7; rounds <= 31; rounds += 6) {
        assert_true(confirmations(1.02, rounds) < 2.5);
        assert_true(confirmations(0.95, rounds) < 0.1);
        assert_true(confirmations(1.3, rounds) > 95);
    }
}

static void awkward_shapes_have_ones_primes_and_neighbours(void **state) {
    (void)state;
    const shape_list list = awkward_shapes(&(elt_shape){{64, 1024}});
    static const char *const expected[] = {"1,1",     "7,3",     "43,761", "65,1025",
                                           "63,1023", "65,1023", "1,1024", "64,1"};
    assert_int_equal(list.count, COUNT_OF(expected));
    for (size_t i = 0; i < list.count; i++)
        assert_string_equal(name_shape(&list.at[i]).text, expected[i]);
}

static bool agree(double found, double expected, double tolerance) {
    const double x[] = {found, 100}, y[] = {expected, 100};
    const elt_array_request request = {.dtype = ELT_F64, .count = 2, .tolerance = tolerance};
    SCOPED char *words =
        describe_mismatch(&request, x, y, largest_magnitude(ELT_F64, y, 2, 0xff), 0xff);
    return !words;
}

static void the_tolerance_is_of_the_largest_finite_magnitude(void **state) {
    (void)state;
    double poison;
    memset(&poison, 0xff, sizeof poison);
    assert_true(agree(0.9, 0, 0.01) && !agree(1.1, 0, 0.01));
    assert_true(agree(-0.0, 0, 0) && agree(NAN, -NAN, 0) && agree(poison, poison, 0));
    assert_false(agree(NAN, 0, 0.5) || agree(0, NAN, 0.5) || agree(1e300, INFINITY, 0.5));
    assert_false(agree(poison, NAN, 0.5) || agree(0, poison, 0.5));
}

static void integers_are_drawn_from_their_whole_range(void **state) {
    (void)state;
    int16_t x[1000];
    bool seen[5] = {0};
    draw_uniform(&(elt_array_request){.dtype = ELT_I16, COUNT_OF(x), -2, 2}, 1, x);
    for (size_t i = 0; i < COUNT_OF(x); i++) {
        assert_true(x[i] >= -2 && x[i] <= 2);
        seen[x[i] + 2] = true;
    }
    assert_null(memchr(seen, false, sizeof seen));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_real_gain_is_confirmed),
        cmocka_unit_test(awkward_shapes_have_ones_primes_and_neighbours),
        cmocka_unit_test(the_tolerance_is_of_the_largest_finite_magnitude),
        cmocka_unit_test(integers_are_drawn_from_their_whole_range),
    };
    return elt_init() || cmocka_run_group_tests(tests, NULL, NULL);
}
