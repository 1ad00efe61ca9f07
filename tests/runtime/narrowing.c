/* The op cast, and the conversions of single numbers. Their results are held against a rounding in
 * long doubles, which shares no code with the runtime's. */
#include <dlpack/dlpack.h>
#include <math.h>

#include "elemtune/dlpack.h"
#include "elemtune/float16.h"
#include "support/random.h"
#include "tests/runtime/support.h"

enum { PATTERNS = 1 << 16, NEIGHBOURS = 7, MOST = NEIGHBOURS * PATTERNS };

static const elt_dtype reals[] = {ELT_BF16, ELT_F16, ELT_F32, ELT_F64};
static double given[MOST], found[MOST]; /* room for elements of any real dtype */

static size_t bytes_of(elt_dtype dtype) { return elt_dtype_info(dtype)->bytes; }

static double value_of_16_bits(elt_dtype dtype, unsigned bits) {
    const elt_dtype_def *format = elt_dtype_info(dtype);
    const int places = format->precision - 1, fraction = (int)bits & ((1 << places) - 1);
    const int field = (int)(bits & 0x7fff) >> places;
    const double size =
        field == 0 ? ldexp(fraction, format->min_exponent - places)
        : field < 0x7fff >> places
            ? ldexp(fraction + (1 << places), format->min_exponent - places + field - 1)
        : fraction ? NAN
                   : INFINITY;
    return bits & 0x8000 ? -size : size;
}

static double value_at(elt_dtype dtype, const void *array, size_t i) {
    union {
        uint16_t narrow;
        float single;
        double wide;
    } x;
    memcpy(&x, (const char *)array + i * bytes_of(dtype), bytes_of(dtype));
    return dtype == ELT_F64   ? x.wide
           : dtype == ELT_F32 ? x.single
                              : value_of_16_bits(dtype, x.narrow);
}

static double rounded(elt_dtype dtype, double x) {
    const elt_dtype_def *format = elt_dtype_info(dtype);
    if (x == 0 || !isfinite(x))
        return x;
    const int exponent = ilogb(x) > format->min_exponent ? ilogb(x) : format->min_exponent;
    const int last_place = exponent - format->precision + 1;
    const long double y = ldexpl(rintl(ldexpl(x, -last_place)), last_place);
    return fabsl(y) > format->max_finite ? copysign(INFINITY, x) : (double)y;
}

static void expect_rounded(elt_dtype from, double x, elt_dtype to, double y) {
    const double wanted = rounded(to, x);
    if (isnan(wanted) ? !isnan(y) : y != wanted || !signbit(y) != !signbit(wanted))
        fail_msg("%s %a became %s %a, not %a", elt_dtype_info(from)->name, x,
                 elt_dtype_info(to)->name, y, wanted);
}

static void check_alone(elt_dtype from, size_t i, elt_dtype to) {
    const double x = value_at(from, given, i);
    if (bytes_of(to) == 2) {
        const uint16_t y = (to == ELT_F16 ? elt_f16_from_double : elt_bf16_from_double)(x);
        expect_rounded(from, x, to, value_of_16_bits(to, y));
    } else if (bytes_of(from) == 2) {
        uint16_t bits;
        memcpy(&bits, (const char *)given + 2 * i, 2);
        expect_rounded(from, x, to, (from == ELT_F16 ? elt_f16_to_float : elt_bf16_to_float)(bits));
    }
}

static void check_cast(size_t n, elt_dtype from, elt_dtype to) {
    const elt_call call = make_call(ELT_OP_CAST, n, from, given, to, found);
    assert_ok(elt_apply(&call));
    for (size_t i = 0; i < n; i++) {
        expect_rounded(from, value_at(from, given, i), to, value_at(to, found, i));
        check_alone(from, i, to);
    }
}

static void put(elt_dtype dtype, size_t i, double x) {
    const float single = (float)x;
    memcpy((char *)given + i * bytes_of(dtype), dtype == ELT_F32 ? (const void *)&single : &x,
           bytes_of(dtype));
}

static void draw(size_t words, random_source *random) {
    for (size_t i = 0; i < words; i++)
        memcpy(&given[i], &(uint64_t){random_bits(random)}, sizeof *given);
}

static void every_16_bit_input(void **state) {
    (void)state;
    for (size_t i = 0; i < PATTERNS; i++)
        memcpy((char *)given + 2 * i, &(uint16_t){(uint16_t)i}, 2);
    for (size_t i = 0; i < COUNT_OF(reals); i++) {
        check_cast(PATTERNS, ELT_BF16, reals[i]);
        check_cast(PATTERNS, ELT_F16, reals[i]);
    }
}

/* A double just beside a tie becomes that tie if it is rounded to a float first. */
static size_t put_around_tie(elt_dtype dtype, size_t n, double tie) {
    const double near[NEIGHBOURS] = {tie,
                                     nextafter(tie, 0),
                                     nextafter(tie, 2 * tie),
                                     tie * (1 - 0x1p-30),
                                     tie * (1 + 0x1p-30),
                                     nextafterf((float)tie, 0),
                                     nextafterf((float)tie, (float)(2 * tie))};
    for (int k = 0; k < NEIGHBOURS; k++)
        put(dtype, n++, near[k]);
    return n;
}

static void every_tie_of_16_bits_and_its_neighbours(void **state) {
    (void)state;
    for (elt_dtype to = ELT_BF16; to <= ELT_F16; to++) {
        for (elt_dtype from = ELT_F32; from <= ELT_F64; from++) {
            size_t n = 0;
            for (unsigned bits = 0; bits < PATTERNS; bits++) {
                const double x = value_of_16_bits(to, bits), next = value_of_16_bits(to, bits + 1);
                const double gap = isinf(next) ? x - value_of_16_bits(to, bits - 1) : next - x;
                if (isfinite(x))
                    n = put_around_tie(from, n, x + gap / 2);
            }
            check_cast(n, from, to);
        }
    }
}

static void ties_of_floats(void **state) {
    (void)state;
    random_source random = {1};
    size_t n = 0;
    for (int exponent = -150; exponent <= 103; exponent++)
        for (int i = 0; i < 20; i++) {
            const uint64_t odd =
                i == 0 ? (1 << 25) - 1 : random_below(&random, 1 << (25 - i % 2 * i)) | 1;
            n = put_around_tie(ELT_F64, n, ldexp((double)odd, exponent));
        }
    check_cast(n, ELT_F64, ELT_F32);
}

/* The NaNs are those whose payloads a careless rounding loses, or carries out of. */
static void extremes_and_random_bits(void **state) {
    (void)state;
    enum { N = 20000 };
    static const uint64_t doubles[] = {
        0, 1, 0x7fefffffffffffff, 0x7ff0000000000000, 0x7ff0000000000001, 0x7fffffffffffffff};
    static const uint32_t floats[] = {0, 1, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fffffff};
    random_source random = {2};
    for (size_t to = 0; to < COUNT_OF(reals); to++) {
        draw(N, &random);
        for (size_t i = 0; i < 2 * COUNT_OF(doubles); i++)
            memcpy(&given[i], &(uint64_t){doubles[i / 2] | (uint64_t)i << 63}, 8);
        check_cast(N, ELT_F64, reals[to]);
        for (size_t i = 0; i < 2 * COUNT_OF(floats); i++)
            memcpy((char *)given + 4 * i, &(uint32_t){floats[i / 2] | (uint32_t)i << 31}, 4);
        check_cast(N, ELT_F32, reals[to]);
    }
}

static void complex_parts_round_alone(void **state) {
    (void)state;
    enum { N = 999, PARTS = 2 * N };
    random_source random = {3};
    for (size_t i = 0; i < PARTS; i++)
        given[i] = ldexp((double)random_below(&random, 1 << 26), (int)(i % 290) - 180);
    for (elt_dtype from = ELT_C64; from <= ELT_C128; from++)
        for (elt_dtype to = ELT_C64; to <= ELT_C128; to++) {
            const elt_dtype in = elt_dtype_info(from)->part, out = elt_dtype_info(to)->part;
            const elt_call call = make_call(ELT_OP_CAST, N, from, given, to, found);
            assert_ok(elt_apply(&call));
            for (size_t i = 0; i < PARTS; i++)
                expect_rounded(in, value_at(in, given, i), out, value_at(out, found, i));
        }
}

static void check_strided(size_t n, elt_dtype from, elt_dtype to, random_source *random) {
    enum { UNWRITTEN = 0xa5 };
    static const int64_t strides[] = {1, 1, -1, 2, -3, 0};
    const int64_t in_stride = strides[random_below(random, 6)];
    const int64_t out_stride = strides[random_below(random, 5)];
    const size_t middle = 3 * n, in_shift = random_below(random, 2),
                 shift = random_below(random, 2);
    const char *in = (char *)given + in_shift;
    char *out = (char *)found + shift;
    memset(found, UNWRITTEN, 2 * middle * sizeof *found);
    elt_call call = make_call(ELT_OP_CAST, n, from, in + middle * bytes_of(from), to,
                              out + middle * bytes_of(to));
    call.in[0].stride = in_stride;
    call.out.stride = out_stride;
    assert_ok(elt_apply(&call));
    for (size_t i = 0; i < n; i++) {
        const size_t at = middle + i * (size_t)out_stride;
        expect_rounded(from, value_at(from, in, middle + i * (size_t)in_stride), to,
                       value_at(to, out, at));
        memset(out + at * bytes_of(to), UNWRITTEN, bytes_of(to));
    }
    for (size_t i = 0; i < 2 * middle * sizeof *found; i++)
        if (((unsigned char *)found)[i] != UNWRITTEN)
            fail_msg("a cast of %zu elements wrote outside its output", n);
}

static void any_length_stride_and_alignment(void **state) {
    (void)state;
    enum { LONG = 2500 };
    random_source random = {4};
    draw(6 * (size_t)LONG, &random);
    for (size_t pair = 0; pair < COUNT_OF(reals) * COUNT_OF(reals); pair++)
        for (size_t n = 1; n <= 50; n++)
            check_strided(n <= 44 ? n : LONG, reals[pair / COUNT_OF(reals)],
                          reals[pair % COUNT_OF(reals)], &random);
}

static void in_place_where_sizes_agree(void **state) {
    (void)state;
    enum { N = 5001 };
    draw(N, &(random_source){5});
    for (elt_dtype from = ELT_BF16; from <= ELT_F16; from++) {
        const elt_dtype to = from == ELT_F16 ? ELT_BF16 : ELT_F16;
        memcpy(found, given, N * bytes_of(from));
        const elt_call call = make_call(ELT_OP_CAST, N, from, found, to, found);
        assert_ok(elt_apply(&call));
        for (size_t i = 0; i < N; i++)
            expect_rounded(from, value_at(from, given, i), to, value_at(to, found, i));
    }
    const elt_call call = make_call(ELT_OP_CAST, N, ELT_F32, found, ELT_F16, found);
    assert_fails(elt_apply(&call), ELT_ERROR_OVERLAP, "overlaps the input");
}

static void transposed_tensors(void **state) {
    (void)state;
    enum { ROWS = 70, COLUMNS = 131, N = ROWS * COLUMNS };
    for (size_t i = 0; i < N; i++)
        given[i] = (double)i + 0x1p-30;
    int64_t shape[] = {ROWS, COLUMNS}, strides[] = {1, ROWS};
    const DLManagedTensor in = {
        .dl_tensor = {given, {kDLCPU, 0}, 2, {kDLFloat, 64, 1}, shape, strides, 0}};
    const DLManagedTensor out = {
        .dl_tensor = {found, {kDLCPU, 0}, 2, {kDLBfloat, 16, 1}, shape, NULL, 0}};
    const elt_call call = {.size = sizeof call, .op = ELT_OP_CAST};
    assert_ok(elt_apply_dlpack(&call, &in, NULL, &out, 0));
    for (size_t i = 0; i < N; i++)
        expect_rounded(ELT_F64, given[i % COLUMNS * ROWS + i / COLUMNS], ELT_BF16,
                       value_at(ELT_BF16, found, i));
}

static elt_status try_cast(elt_op op, elt_dtype from, elt_dtype to) {
    const elt_call call = make_call(op, 1, from, given, to, found);
    return elt_apply(&call);
}

static void other_changes_are_refused(void **state) {
    (void)state;
    assert_fails(try_cast(ELT_OP_CAST, ELT_F32, ELT_C64), ELT_ERROR_CAST,
                 "real float dtype, not c64");
    assert_fails(try_cast(ELT_OP_CAST, ELT_C64, ELT_F64), ELT_ERROR_CAST,
                 "complex float dtype, not f64");
    assert_fails(try_cast(ELT_OP_CAST, ELT_F16, ELT_I32), ELT_ERROR_CAST,
                 "real float dtype, not i32");
    assert_fails(try_cast(ELT_OP_CAST, ELT_I32, ELT_BF16), ELT_ERROR_CAST, "round twice");
    assert_fails(try_cast(ELT_OP_CONJ, ELT_F64, ELT_F32), ELT_ERROR_CAST, "does not cast safely");
    assert_ok(try_cast(ELT_OP_CAST, ELT_I16, ELT_BF16));
    assert_ok(try_cast(ELT_OP_CAST, ELT_I64, ELT_F32));
}

static int start(void **state) { return (void)state, elt_init() != ELT_OK; }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_16_bit_input),
                                       cmocka_unit_test(every_tie_of_16_bits_and_its_neighbours),
                                       cmocka_unit_test(ties_of_floats),
                                       cmocka_unit_test(extremes_and_random_bits),
                                       cmocka_unit_test(complex_parts_round_alone),
                                       cmocka_unit_test(any_length_stride_and_alignment),
                                       cmocka_unit_test(in_place_where_sizes_agree),
                                       cmocka_unit_test(transposed_tensors),
                                       cmocka_unit_test(other_changes_are_refused)};
    return cmocka_run_group_tests(tests, start, NULL);
}
