/* Results against the oracle, and against each other. */
#include <stdlib.h>

#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "tests/kernels/support.h"
#include "verify/samples.h"
#include "verify/thorough.h"

static void verify(const test_cell *cell, uint64_t least_inputs) {
    enum { SAMPLES = 8192, SEED = 1 }; /* the tuner's own check has seed 0 */
    if (cell->subject.output > 0)      /* the verifier has seen all outputs */
        return;
    verdict *verdicts = allocate(cell->check.count, sizeof *verdicts);
    verify_thoroughly(&cell->check, &(effort){.samples = SAMPLES, .seed = SEED, .threads = 1},
                      verdicts);
    complain_of_verdicts(cell, verdicts);
    if (verdicts[0].checked < (least_inputs ? least_inputs : SAMPLES))
        complain(cell->check.variants[0], "too few inputs were checked");
    free(verdicts);
}

CELL_TEST(every_narrow_input_is_within_bounds) {
    warm_up(cell);
    if (has_few_inputs(&cell->subject))
        verify(cell, 1U << 8 * cell->subject.in->bytes);
}

CELL_TEST(samples_are_within_bounds) {
    if (!has_few_inputs(&cell->subject))
        verify(cell, 0);
}

/* The verifier compares only within a plugin, and an emulated ISA is another plugin. */
CELL_TEST(portable_variants_agree_on_every_isa) {
    const subject *s = &cell->subject;
    const elt_variant *native = elt_first_variant(s->op, s->dtype);
    while (native && !(native->def.flags & ELT_VARIANT_PORTABLE && elt_variant_runs_here(native)))
        native = native->next;
    if (!native)
        return;

    enum { SAMPLES = 8192 };
    const arrays expected = new_arrays(s, SAMPLES);
    arrays x = expected;
    x.out = allocate(SAMPLES, s->out->bytes);
    draw_inputs(s, expected, 2);
    run(s, native, expected);
    FOR_EACH_TESTED(v, cell) {
        if (!(v->def.flags & ELT_VARIANT_PORTABLE))
            continue;
        run(s, v, x);
        expect_bits(s, v, expected, x.out, "unlike %s", native->def.name);
    }
    free(x.out);
    free_arrays(expected);
}

TEST_GROUP(accuracy, cmocka_unit_test(every_narrow_input_is_within_bounds),
           cmocka_unit_test(samples_are_within_bounds),
           cmocka_unit_test(portable_variants_agree_on_every_isa))
