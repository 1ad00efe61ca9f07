/* Whether each f32 op of one input keeps the order of its exact values, on every pair of
 * neighbouring floats, through each accurate algorithm that runs here. It prints a row of Markdown
 * for each op.
 *
 *     find_reversals [OP...] */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "runtime/registry/rules.h"
#include "support/messages.h"
#include "verify/screen.h"

enum { BLOCK = 2048, MOST_ALGORITHMS = 8 };

/* Results that step further than this move as the exact values do, as their errors are smaller. */
enum { LONGEST_REVERSAL = 16 };

typedef union {
    float numbers[BLOCK + 1];
    uint32_t bits[BLOCK + 1];
} block;

static int exact_direction(const subject *s, float from, float to) {
    const long double rise =
        screen_real(s, &(operands){{{to, 0}}}).re - screen_real(s, &(operands){{{from, 0}}}).re;
    return (rise > 0) - (rise < 0);
}

/* In the bits, which grow with the magnitude. */
static inline bool is_short_step(const block *y, int i, int sign) {
    return (y->bits[i + 1] - y->bits[i]) * (uint32_t)sign - 1 < LONGEST_REVERSAL;
}

static bool has_short_step(const block *y, int sign) {
    int any = 0;
    for (int i = 0; i < BLOCK; i++)
        any |= is_short_step(y, i, sign);
    return any;
}

/* Whether the results step that way somewhere against the exact values. */
static bool reverses(const subject *s, const block *x, const block *y, int sign) {
    if (!has_short_step(y, sign))
        return false;
    const bool is_one_way = !has_short_step(y, -sign);
    for (int i = 0; i < BLOCK; i++) {
        if (!is_short_step(y, i, sign) || isnan(y->numbers[i]) || isnan(y->numbers[i + 1]))
            continue;
        const int direction = signbit(y->numbers[i]) ? -sign : sign;
        if (exact_direction(s, x->numbers[i], x->numbers[i + 1]) == -direction)
            return true;
        if (is_one_way) /* then the first step speaks for the block */
            break;
    }
    return false;
}

static bool is_monotonic(const subject *s, const elt_variant *v) {
    static block x, y;
    for (uint64_t first = 0; first >> 32 == 0; first += BLOCK) {
        for (uint32_t i = 0; i <= BLOCK; i++)
            x.bits[i] = (uint32_t)first + i;
        if (isnan(x.numbers[1]))
            continue;
        elt_run_variant(v, BLOCK + 1, &(elt_arrays){.in = {&x}, .out = {&y}, .params = s->params});
        if (reverses(s, &x, &y, 1) || reverses(s, &x, &y, -1))
            return false;
    }
    return true;
}

/* The last variant of each algorithm that does not stream, and so one of the widest ISA. */
static size_t choose_variants(elt_op op, const elt_variant *chosen[MOST_ALGORITHMS]) {
    size_t count = 0;
    ELT_FOR_EACH_VARIANT(v, op, ELT_F32) {
        if (v->def.isa == ELT_ISA_SCALAR || !elt_variant_runs_here(v) ||
            v->def.flags & ELT_VARIANT_FAST || v->def.default_from > sizeof(block))
            continue;
        size_t at = 0;
        while (at < count && strcmp(chosen[at]->def.algorithm, v->def.algorithm) != 0)
            at++;
        if (at < MOST_ALGORITHMS)
            chosen[at] = v;
        count += at == count && at < MOST_ALGORITHMS;
    }
    return count;
}

static void print_row(elt_op op) {
    elt_params_copy params;
    const subject s = subject_of(op, ELT_F32, 0, &params);
    if (s.def->inputs != 1 || s.def->outputs != 1 || s.result_dtype != ELT_F32 ||
        s.def->max_ulp.real == 0.5 || s.def->traits & ELT_TRAIT_ON_ROWS)
        return;
    const elt_variant *chosen[MOST_ALGORITHMS];
    printf("| `%s` |", s.def->name);
    for (size_t i = 0, count = choose_variants(op, chosen); i < count; i++)
        printf("%s %s: %s", i ? "," : "", chosen[i]->def.algorithm,
               is_monotonic(&s, chosen[i]) ? "yes" : "no");
    puts(" |");
    fflush(stdout);
}

int main(int argc, char **argv) {
    elt_init();
    for (elt_op op = 1; argc == 1 && op < elt_op_end(); op++)
        print_row(op);
    for (int i = 1; i < argc; i++) {
        elt_op op;
        if (elt_find_op(argv[i], &op) != ELT_OK)
            return cli_error("%s", elt_last_error());
        print_row(op);
    }
    return EXIT_FINE;
}
