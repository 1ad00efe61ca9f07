/* What is tuned first, and how time is shared. */
#include <math.h>

#include "runtime/registry/rules.h"
#include "tests/runtime/support.h"
#include "tuner/tune/agenda.h"

static agenda full_agenda(shard part) {
    const tune_request request = {.shard = part, .backend = cpu_backend(0)};
    return agenda_make(&request, &(elt_table){0});
}

static void shards_cover_every_float_cell_once(void **state) {
    (void)state;
    static int times[ELT_MAX_OPS][ELT_MAX_DTYPES];
    for (size_t index = 1; index <= 7; index++) {
        agenda a = full_agenda((shard){index, 7});
        for (const agenda_item *item = a.items; item < a.items + a.count; item++) {
            times[item->key.op][item->key.dtype] += item->key.tier == ELT_TIER_ACCURATE;
            assert_true(item == a.items || item->key.tier >= item[-1].key.tier);
        }
        agenda_free(&a);
    }
    for (elt_op op = 1; op < elt_op_end(); op++)
        for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++)
            assert_int_equal(times[op][dtype],
                             elt_is_float(elt_dtype_info(dtype)) && elt_first_variant(op, dtype));
}

/* The time that all items take on a machine where at an effort of 1 they take `usual` seconds. */
static double simulate(double budget, double usual, double *last_effort) {
    agenda a = full_agenda((shard){1, 1});
    double spent = 0, bulk = 0;
    for (size_t i = 0; i < a.count; i++)
        bulk += a.items[i].bulk;
    for (size_t i = 0; i < a.count; i++) {
        *last_effort = agenda_effort(&a, i, budget - spent);
        const double seconds = usual * a.items[i].bulk / bulk * (0.3 + 0.7 * *last_effort);
        agenda_spent(&a, i, *last_effort, seconds);
        spent += seconds;
    }
    agenda_free(&a);
    return spent;
}

static void effort_follows_the_time_that_is_left(void **state) {
    (void)state;
    double effort = 0;
    assert_true(simulate(INFINITY, 50, &effort) <= 50.1 && effort == 1);
    assert_in_range(simulate(INFINITY, 125, &effort), 85, 95);
    assert_in_range(simulate(200, 80, &effort), 190, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(shards_cover_every_float_cell_once),
                                       cmocka_unit_test(effort_follows_the_time_that_is_left)};
    return elt_init() || cmocka_run_group_tests(tests, NULL, NULL);
}
