#include "verify/samples.h"

#include <math.h>
#include <string.h>

#include "elemtune/domain.h"
#include "runtime/registry/rules.h"
#include "verify/hard_numbers.h"

/* ---- Integers ---- */

static void random_bytes(random_source *source, size_t bytes, char *to) {
    for (size_t i = 0; i < bytes; i++)
        to[i] = (char)random_bits(source);
}

/* Bools are mostly 0 or 1, though any byte may stand for true. */
static void random_bools(random_source *source, size_t n, char *to) {
    for (size_t i = 0; i < n; i++)
        to[i] = (char)(random_bits(source) & (random_below(source, 4) ? 1 : 0xff));
}

/* The neighbours of zero and of the sign bit. */
enum { SPECIAL_INTEGERS = 10 };
static void special_integer(const elt_dtype_def *dtype, size_t index, void *to) {
    const uint64_t sign_bit = (uint64_t)1 << (8 * dtype->bytes - 1);
    memcpy(to, &(uint64_t){index % 2 * sign_bit + index / 2 - 2}, dtype->bytes);
}

/* ---- Floats ---- */

enum { SPECIAL_NUMBERS = 25 };

/* The most important come first. */
static double special_number(const elt_dtype_def *format, size_t index) {
    const double max = format->max_finite, normal = ldexp(1, format->min_exponent);
    const double tiny = (double)ulp_at(format, 0), step = (double)ulp_at(format, 1);
    const double values[SPECIAL_NUMBERS] = {
        0,  -0.0, INFINITY, NAN,      1,         -INFINITY,     -max,        -tiny, -NAN,
        -1, max,  tiny,     normal,   -normal,   normal - tiny, 0.5,         -0.5,  2,
        -2, 3,    -5,       1 + step, -1 - step, 1 - step / 2,  step / 2 - 1};
    return values[index];
}

static bool is_inside(const elt_input_def *range, long double x) {
    return x >= range->low && x <= range->high;
}

/* Where the op has a domain, a number outside it gives way to one inside, now and then an end. */
static size_t keep_to_domain(const subject *s, size_t n, void *const arrays[],
                             random_source *source) {
    enum { MOST_TRIES = 16, ENDS_ONE_IN = 16 }; /* an end may round to a number outside */
    const bool is_complex = s->in->kind == ELT_KIND_COMPLEX;
    for (int k = 0; s->def->traits & ELT_TRAIT_HAS_DOMAIN && k < operand_count(s); k++) {
        const elt_input_def *range = &s->def->in[k];
        for (size_t i = 0; i < n && elt_is_float(elt_dtype_info(operand_dtype(s, k))); i++) {
            for (int tries = 0; tries < MOST_TRIES; tries++) {
                elt_wide z;
                read_elements(s->dtype, 1, operand_at(s, arrays, k, i), &z);
                if (is_inside(range, z.re) && (!is_complex || is_inside(range, z.im)))
                    break;
                z = (elt_wide){random_between(source, range->low, range->high),
                               random_between(source, range->low, range->high)};
                if (random_below(source, ENDS_ONE_IN) == 0)
                    z.re = random_below(source, 2) ? range->low : range->high;
                write_elements(s->dtype, 1, &z, operand_at(s, arrays, k, i));
            }
        }
    }
    return n;
}

/* Counts the combinations, if each float, or each part of one, has that many choices. */
static size_t combinations(const subject *s, size_t choices) {
    size_t n = 1;
    for (int k = 0; k < operand_count(s); k++) {
        const elt_dtype_def *dtype = elt_dtype_info(operand_dtype(s, k));
        n *= !elt_is_float(dtype)   ? SPECIAL_INTEGERS
             : parts_of(dtype) == 2 ? choices * choices
                                    : choices;
    }
    return n;
}

size_t special_samples(const subject *s, void *const arrays[]) {
    size_t choices = SPECIAL_NUMBERS;
    while (combinations(s, choices) > MAX_SPECIAL_SAMPLES)
        choices--;
    const size_t n = combinations(s, choices);
    for (size_t i = 0; i < n; i++) {
        size_t digits = i;
        for (int k = 0; k < operand_count(s); k++) {
            const elt_dtype_def *dtype = elt_dtype_info(operand_dtype(s, k));
            if (!elt_is_float(dtype)) {
                special_integer(dtype, digits % SPECIAL_INTEGERS, operand_at(s, arrays, k, i));
                digits /= SPECIAL_INTEGERS;
                continue;
            }
            double z[2] = {0, 0};
            for (int part = 0; part < parts_of(dtype); part++, digits /= choices)
                z[part] = special_number(dtype, digits % choices);
            write_elements(s->dtype, 1, &(elt_wide){z[0], z[1]}, operand_at(s, arrays, k, i));
        }
    }
    return keep_to_domain(s, n, arrays, &(random_source){0});
}

static double typical_number(const elt_input_def *input, random_source *source) {
    return random_between(source, input->low, input->high);
}

static double any_number(const subject *s, int k, random_source *source) {
    return random_below(source, 5) ? hard_number(s->in, source)
                                   : typical_number(&s->def->in[k], source);
}

static elt_wide any_complex(const subject *s, int k, random_source *source) {
    const double x = any_number(s, k, source), angle = random_between(source, -M_PI, M_PI);
    switch (random_below(source, 8)) {
    case 0: /* parts of like size */
        return (elt_wide){x * cos(angle), x * sin(angle)};
    case 1: /* the unit circle */
        return (elt_wide){near(s->in, source, cos(angle)), sin(angle)};
    case 2: /* the axes, where the cuts are */
        return random_below(source, 2) ? (elt_wide){x, copysign(0, angle)}
                                       : (elt_wide){copysign(0, angle), x};
    default:
        return (elt_wide){x, any_number(s, k, source)};
    }
}

/* A conversion gives only the default NaN. This leaves one bit of its fraction, which may then
 * signal, or lie in the half that a careless kernel drops. */
static void vary_nan(const subject *s, random_source *source, char *part) {
    const size_t bytes = s->in->bytes / parts_of(s->in), fraction_bits = s->in->precision - 1;
    uint64_t bits = 0;
    memcpy(&bits, part, bytes);
    bits = bits >> fraction_bits << fraction_bits | (uint64_t)1
                                                        << random_below(source, fraction_bits);
    memcpy(part, &bits, bytes);
}

static void hard_element(const subject *s, int k, random_source *source, char *to) {
    const bool is_complex = s->in->kind == ELT_KIND_COMPLEX;
    const bool is_ieee = elt_is_builtin_dtype(s->dtype);
    const elt_wide z =
        is_complex ? any_complex(s, k, source) : (elt_wide){any_number(s, k, source), 0};
    write_elements(s->dtype, 1, &z, to);
    if (is_ieee && isnan(z.re))
        vary_nan(s, source, to);
    if (is_ieee && isnan(z.im))
        vary_nan(s, source, to + s->in->bytes / 2);
}

static void typical_element(const subject *s, int k, random_source *source, char *to) {
    const double re = typical_number(&s->def->in[k], source),
                 im = typical_number(&s->def->in[k], source);
    write_elements(s->dtype, 1, &(elt_wide){re, im}, to);
}

static void draw(const subject *s, random_source *source, size_t n, void *const arrays[],
                 void (*draw_float)(const subject *, int, random_source *, char *)) {
    for (int k = 0; k < operand_count(s); k++) {
        if (operand_dtype(s, k) == ELT_BOOL)
            random_bools(source, n, arrays[k]);
        else if (!elt_is_float(s->in))
            random_bytes(source, n * s->in->bytes, arrays[k]);
        else
            for (size_t i = 0; i < n; i++)
                draw_float(s, k, source, operand_at(s, arrays, k, i));
    }
}

/* Independent operands would seldom meet where sums cancel and comparisons tie, or where a power
 * lies inside the range. So now and then the last is made from the one before it. */
static void relate_operands(const subject *s, random_source *source, size_t n,
                            void *const arrays[]) {
    const int last = operand_count(s) - 1;
    if (last == 0 || !elt_is_float(s->in) || operand_dtype(s, last) != operand_dtype(s, last - 1))
        return;
    for (size_t i = 0; i < n; i += 1 + random_below(source, 6)) {
        elt_wide z = {random_between(source, 0.9, 1.1), 0};
        if (random_below(source, 8) == 0) /* such a base takes the largest exponents */
            write_elements(s->dtype, 1, &z, operand_at(s, arrays, last - 1, i));
        read_elements(s->dtype, 1, operand_at(s, arrays, last - 1, i), &z);
        const double sign = random_below(source, 2) ? 1 : -1;
        const double reach = -1.2 * s->in->min_exponent / log2(fabs((double)z.re));
        const double numbers[] = {(double)z.re, near(s->in, source, (double)z.re),
                                  (double)z.re * random_between(source, 0, 2),
                                  reach * random_between(source, 0, 1),
                                  rint(reach * random_between(source, 0, 1))};
        z.re = sign * numbers[random_below(source, sizeof numbers / sizeof *numbers)];
        write_elements(s->dtype, 1, &z, operand_at(s, arrays, last, i));
    }
}

void hard_samples(const subject *s, random_source *source, size_t n, void *const arrays[]) {
    draw(s, source, n, arrays, hard_element);
    relate_operands(s, source, n, arrays);
    keep_to_domain(s, n, arrays, source);
}

void typical_samples(const subject *s, random_source *source, size_t n, void *const arrays[]) {
    draw(s, source, n, arrays, typical_element);
    keep_to_domain(s, n, arrays, source);
}

size_t varied_samples(const subject *s, size_t n, void *const arrays[]) {
    random_source source = {(uint64_t)s->op << 32 | (uint64_t)s->dtype};
    size_t count = special_samples(s, arrays);
    for (int typical = 0; typical < 2; typical++, count += n / 2) {
        void *rest[ELT_MAX_INPUTS];
        for (int k = 0; k < operand_count(s); k++)
            rest[k] = operand_at(s, arrays, k, count);
        (typical ? typical_samples : hard_samples)(s, &source, n / 2, rest);
    }
    return count;
}

bool has_few_inputs(const subject *s) { return s->def->inputs == 1 && s->in->bytes <= 2; }

size_t every_sample(const subject *s, void *const arrays[]) {
    const size_t n = (size_t)1 << 8 * s->in->bytes;
    for (size_t i = 0; i < n; i++)
        memcpy(operand_at(s, arrays, 0, i), &i, s->in->bytes);
    return keep_to_domain(s, n, arrays, &(random_source){0});
}
