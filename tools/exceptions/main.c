/* Prints a header of variants/math/exceptions for one op, or nothing if it needs none. It must be
 * linked with a runtime in which the op has no exceptions yet; tools/generate-exceptions sees to
 * it.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/registry/rules.h"
#include "verify/expectation.h"
#include "verify/oracle.h"

enum { INPUTS = 1 << 16, MOST_PATTERNS = 64 };

static _Noreturn void give_up(const subject *s, const char *reason, unsigned input) {
    fprintf(stderr, "%s on %s: %s (input 0x%04x)\n", s->def->name, s->in->name, reason, input);
    exit(1);
}

static const elt_variant *portable_variant(const subject *s) {
    ELT_FOR_EACH_VARIANT(v, s->op, s->dtype) {
        if (v->def.flags & ELT_VARIANT_PORTABLE && elt_variant_runs_here(v))
            return v;
    }
    give_up(s, "no portable variant runs here", 0);
}

/* How many places the result must move to be correctly rounded. */
static int shortfall(const subject *s, uint16_t input, uint16_t result) {
    operands x = {0};
    expectation exact;
    read_elements(s->dtype, 1, &input, x.in);
    expect(s, &x, oracle_value(s, &x), true, &exact);
    static const int moves[] = {0, 1, -1};
    for (const int *places = moves; places < moves + 3; places++) {
        elt_wide moved;
        read_elements(s->dtype, 1, &(uint16_t){(uint16_t)(result + *places)}, &moved);
        if (error_in_ulps(s, &exact, moved) <= 0.5)
            return *places;
    }
    give_up(s, "the result is off by more than one place", input);
}

static bool all_fall_short(const int *shortfalls, unsigned mask, unsigned input) {
    for (unsigned other = 0; other < INPUTS; other++)
        if ((other & mask) == (input & mask) && shortfalls[other] != shortfalls[input])
            return false;
    return true;
}

/* One pattern covers all the inputs that agree under its mask, such as x and -x. */
static int print_patterns(const subject *s, int *shortfalls, FILE *out) {
    int count = 0;
    for (unsigned input = 0; input < INPUTS; input++) {
        if (shortfalls[input] == 0)
            continue;
        if (++count > MOST_PATTERNS)
            give_up(s, "too many results are misrounded; the math needs more precision", input);
        unsigned mask = INPUTS - 1;
        for (unsigned bit = INPUTS / 2; bit > 0; bit /= 2)
            mask &= all_fall_short(shortfalls, mask & ~bit, input) ? ~bit : ~0U;
        fprintf(out, " \\\n    X(0x%04x, 0x%04x, %d)", mask, input & mask, shortfalls[input]);
        for (unsigned other = 0; other < INPUTS; other++)
            shortfalls[other] = (other & mask) == (input & mask) ? 0 : shortfalls[other];
    }
    return count;
}

static int print_macro(elt_op op, elt_dtype dtype, FILE *out) {
    static uint16_t results[INPUTS];
    static int shortfalls[INPUTS];
    elt_params_copy params;
    const subject s = subject_of(op, dtype, 0, &params);
    if (s.def->inputs != 1 || s.def->outputs != 1 || s.params || s.result_dtype != dtype)
        give_up(&s, "only an op from one 16-bit number to another has exceptions", 0);
    for (unsigned input = 0; input < INPUTS; input++)
        results[input] = (uint16_t)input;
    elt_run_variant(portable_variant(&s), INPUTS, &(elt_arrays){.in = {results}, .out = {results}});
    for (unsigned input = 0; input < INPUTS; input++)
        shortfalls[input] = shortfall(&s, (uint16_t)input, results[input]);

    fputs("#define EXCEPTIONS_", out);
    for (const char *letter = s.def->name; *letter; letter++)
        fputc(toupper(*letter), out);
    fputs("(X)", out);
    return print_patterns(&s, shortfalls, out);
}

int main(int argc, char **argv) {
    elt_op op;
    if (argc != 2 || elt_find_op(argv[1], &op) != ELT_OK)
        return fputs("expected the name of one op\n", stderr), 2;
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fputs("#if PRECISION == BF16_PRECISION\n", out);
    int count = print_macro(op, ELT_BF16, out);
    fputs("\n#else\n", out);
    count += print_macro(op, ELT_F16, out);
    fclose(out);
    if (count > 0)
        printf("/* Made by tools/generate-exceptions %s. */\n#pragma once\n\n#include "
               "\"math/lanes.h\"\n\n"
               "/* clang-format off */\n%s\n#endif\n/* clang-format on */\n",
               argv[1], text);
    free(text);
    return 0;
}
