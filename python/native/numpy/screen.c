/* One source serves lanes of 16, 32 and 64 bits, and the compiler vectorises it for each ISA. */
#include "python/native/numpy/screen.h"

#include <fenv.h>
#include <string.h>

#include "python/native/numpy/candidates.h"
#include "runtime/base/settings.h"
#include "runtime/registry/registry.h"

#define INLINE static inline __attribute__((always_inline))

enum { WORD = sizeof(uint64_t) };

/* ---- Tests, whose answers are in the lanes' sign bits ---- */

/* The sum carries into a lane's sign bit just if x >= bound, and never into the next lane. */
INLINE uint64_t at_least(const screen *s, uint64_t x, uint64_t bound) {
    return (x & ~s->signs) + (s->signs - bound);
}

INLINE uint64_t between(const screen *s, uint64_t x, uint64_t from, uint64_t end) {
    return at_least(s, x, from) & ~at_least(s, x, end);
}

INLINE uint64_t nonzero(const screen *s, uint64_t x) { return (x & ~s->signs) + ~s->signs; }
INLINE uint64_t is_nan(const screen *s, uint64_t x) { return at_least(s, x, s->quiet_nan); }

INLINE uint64_t is_signalling(const screen *s, uint64_t x) {
    return between(s, x, s->infinity, s->quiet_nan) & nonzero(s, x ^ s->infinity);
}

INLINE uint64_t is_tiny(const screen *s, uint64_t x) {
    return nonzero(s, x) & ~at_least(s, x, s->input_low);
}

INLINE uint64_t unusual_input(const screen *s, uint64_t x) {
    return is_tiny(s, x) | at_least(s, x, s->input_high);
}

INLINE uint64_t unusual_result(const screen *s, uint64_t y) {
    return ~between(s, y, s->result_low, s->result_high);
}

/* It is common for +0 to give +0. */
INLINE uint64_t unusual(const screen *s, uint64_t a, uint64_t b, uint64_t y) {
    return unusual_input(s, a) | unusual_input(s, b) |
           (unusual_result(s, y) & (nonzero(s, a | y) | a | y));
}

/* So is NaN, for missing data. */
INLINE uint64_t unusual_but_nan(const screen *s, uint64_t a, uint64_t b, uint64_t y) {
    return (unusual(s, a, a, y) & ~is_nan(s, a)) | (unusual_input(s, b) & ~is_nan(s, b));
}

/* ---- Quicker tests, for the commonest blocks ---- */

/* The lanes' signs, flipped where the magnitude reaches the bound. A negative lane then carries
 * into the next, which moves that one's bound by a last bit, and only ever down. */
INLINE uint64_t flipped_from(const screen *s, uint64_t x, uint64_t bound) {
    return x + (s->signs - bound);
}

INLINE uint64_t outside(const screen *s, uint64_t x, uint64_t from, uint64_t end) {
    return ~(flipped_from(s, x, from) ^ flipped_from(s, x, end));
}

/* What a test of inputs lets pass besides the safe magnitudes. It is a constant, so costs no
 * branch. */
enum { NEGATIVE = 1, NEGATIVE_WITHIN_1 = 2, ZERO = 4, QUIET_NAN = 8 };

INLINE uint64_t unsafe(const screen *s, uint64_t a, int allowed) {
    uint64_t found = allowed & (NEGATIVE | NEGATIVE_WITHIN_1)
                         ? outside(s, a, s->safe_low, s->safe_high)
                         : ~flipped_from(s, a, s->safe_low) | flipped_from(s, a, s->safe_high);
    if (allowed & NEGATIVE_WITHIN_1)
        found |= a & ~flipped_from(s, a, s->one);
    if (allowed & ZERO)
        found &= nonzero(s, a);
    return allowed & QUIET_NAN ? found & ~is_nan(s, a) : found;
}

INLINE uint64_t any_outside(const screen *s, uint64_t a, uint64_t b, uint64_t y) {
    return outside(s, a, s->input_low, s->input_high) | outside(s, b, s->input_low, s->input_high) |
           outside(s, y, s->result_low, s->result_high);
}

/* ---- Marks ---- */

/* For each flag, `signs` while it has not been raised, and then 0. */
typedef struct {
    uint64_t invalid, pole, overflow, underflow;
} open_flags;

INLINE uint64_t limited_marks(const screen *s, uint64_t a, uint64_t b, uint64_t y,
                              open_flags open) {
    (void)open;
    return unusual(s, a, b, y) & s->signs;
}

/* A quiet NaN passes through a real op without a flag. Poles lie at 0, as in log(0) and x / 0, and
 * at 1, as in atanh(1). A result of zero is exact if an input is zero, or if the first is one or
 * infinite, as in sin(0), log(1) and exp(-inf). */
INLINE uint64_t real_marks(const screen *s, uint64_t a, uint64_t b, uint64_t y, open_flags open) {
    const uint64_t foreign =
        is_signalling(s, a) | is_signalling(s, b) | between(s, y, s->result_high, s->infinity);
    const uint64_t no_zero = nonzero(s, a) & nonzero(s, b);
    const uint64_t no_pole = no_zero & nonzero(s, (a ^ s->one) | (b ^ s->one));
    const uint64_t if_infinite = (no_pole & open.overflow) | (~no_pole & open.pole);
    const uint64_t not_finite = at_least(s, y, s->infinity) & ~is_nan(s, a) & ~is_nan(s, b) &
                                ((is_nan(s, y) & open.invalid) | (~is_nan(s, y) & if_infinite));
    const uint64_t may_round_to_zero =
        no_zero & nonzero(s, a ^ s->one) & ~at_least(s, a, s->infinity);
    const uint64_t tiny = is_tiny(s, a) | is_tiny(s, b) |
                          (~at_least(s, y, s->result_low) & (nonzero(s, y) | may_round_to_zero));
    return (foreign & s->signs) | (not_finite | (tiny & open.underflow)) >> 1;
}

/* Of the parts z and y, beside the other parts of the same numbers. A zero part is exact if the
 * input lies on an axis, as in sqrt(4 + 0i), unless the whole result is zero. That may be
 * an underflow, or have a sign by convention, for any input but +0 + 0i. */
INLINE uint64_t complex_marks(const screen *s, uint64_t z, uint64_t other_z, uint64_t y,
                              uint64_t other_y) {
    const uint64_t on_axis = ~(nonzero(s, z) & nonzero(s, other_z));
    const uint64_t vanished = ~nonzero(s, other_y) & (nonzero(s, z | other_z) | z | other_z);
    const uint64_t exact_zero = ~nonzero(s, y) & on_axis & ~vanished;
    return (unusual_input(s, z) | (unusual_result(s, y) & ~exact_zero)) & s->signs;
}

/* ---- Blocks ---- */

INLINE uint64_t word_at(const char *x, size_t index) {
    uint64_t word;
    memcpy(&word, x + index * WORD, WORD);
    return word;
}

/* What follows the whole words, padded with the lanes of `word`. */
INLINE uint64_t padded_tail(const char *x, size_t bytes, uint64_t word) {
    for (size_t end = bytes; end % WORD; end -= sizeof(uint16_t)) {
        uint16_t piece;
        memcpy(&piece, x + end - sizeof piece, sizeof piece);
        word = word << 16 | piece;
    }
    return word;
}

INLINE uint64_t last_word(const char *x, size_t bytes) { return padded_tail(x, bytes, 0); }

typedef uint64_t word_test(const screen *s, uint64_t a, uint64_t b, uint64_t y);

INLINE bool none_is(word_test *test, const screen *s, const screened *x, const char *b) {
    const uint64_t pad = s->safe_low; /* a usual number, as an input and as a result */
    const size_t bytes = x->bytes;
    uint64_t found = 0;
    for (size_t i = 0; i < bytes / WORD; i++)
        found |= test(s, word_at(x->a, i), word_at(b, i), word_at(x->y, i));
    if (bytes % WORD)
        found |= test(s, padded_tail(x->a, bytes, pad), padded_tail(b, bytes, pad),
                      padded_tail(x->y, bytes, pad));
    return !(found & s->signs);
}

/* A whole block is read in four streams, or each vector would wait for the one before. */
INLINE bool all_safe(const screen *s, const char *a, size_t bytes, int allowed) {
    const size_t words = bytes / WORD, quarter = bytes > SHORT_BYTES ? words / 32 * 8 : 0;
    uint64_t found = bytes % WORD ? unsafe(s, padded_tail(a, bytes, s->safe_low), allowed) : 0;
    for (size_t i = 0; i < quarter; i++)
        found |= (unsafe(s, word_at(a, i), allowed) | unsafe(s, word_at(a, i + quarter), allowed)) |
                 (unsafe(s, word_at(a, i + 2 * quarter), allowed) |
                  unsafe(s, word_at(a, i + 3 * quarter), allowed));
    for (size_t i = 4 * quarter; i < words; i++)
        found |= unsafe(s, word_at(a, i), allowed);
    return !(found & s->signs);
}

INLINE bool is_safe(const screen *s, const char *a, size_t bytes) {
    if (s->safety == SAFE_ABOVE_MINUS_1)
        return all_safe(s, a, bytes, NEGATIVE_WITHIN_1) ||
               all_safe(s, a, bytes, NEGATIVE_WITHIN_1 | ZERO | QUIET_NAN);
    if (s->safety != SAFE_ABOVE_0 && s->safety != SAFE_FROM_1)
        return all_safe(s, a, bytes, NEGATIVE) ||
               all_safe(s, a, bytes, NEGATIVE | ZERO | QUIET_NAN);
    return all_safe(s, a, bytes, 0) ||
           (fetestexcept(FE_INVALID) ? all_safe(s, a, bytes, NEGATIVE | QUIET_NAN)
                                     : all_safe(s, a, bytes, QUIET_NAN));
}

/* A short call feels each instruction, so it gets the simpler test. */
INLINE bool is_usual(const screen *s, const screened *x) {
    if (x->b && none_is(any_outside, s, x, x->b))
        return true;
    if (x->bytes > SHORT_BYTES && !s->has_limit)
        return x->b ? none_is(unusual_but_nan, s, x, x->b) : none_is(unusual_but_nan, s, x, x->a);
    return x->b ? none_is(unusual, s, x, x->b) : none_is(unusual, s, x, x->a);
}

typedef uint64_t word_marks(const screen *s, uint64_t a, uint64_t b, uint64_t y, open_flags open);

INLINE bool mark_real(word_marks *marks_of, const screen *s, const screened *x, const char *b,
                      open_flags open, uint64_t *restrict marks) {
    const size_t bytes = x->bytes, words = bytes / WORD;
    uint64_t found = 0;
    /* The tail goes first, or GCC 12 would not vectorise the loop. */
    if (bytes % WORD)
        found |= marks[words] =
            marks_of(s, last_word(x->a, bytes), last_word(b, bytes), last_word(x->y, bytes), open);
    for (size_t i = 0; i < words; i++)
        found |= marks[i] = marks_of(s, word_at(x->a, i), word_at(b, i), word_at(x->y, i), open);
    return found;
}

INLINE bool mark_c64(const screen *s, const screened *x, uint64_t *restrict marks) {
    uint64_t found = 0;
    for (size_t i = 0; i < x->bytes / WORD; i++) {
        const uint64_t z = word_at(x->a, i), y = word_at(x->y, i);
        found |= marks[i] = complex_marks(s, z, z << 32 | z >> 32, y, y << 32 | y >> 32);
    }
    return found;
}

INLINE bool mark_c128(const screen *s, const screened *x, uint64_t *restrict marks) {
    uint64_t found = 0;
    for (size_t i = 0; i < x->bytes / WORD; i += 2) {
        const uint64_t z0 = word_at(x->a, i), z1 = word_at(x->a, i + 1);
        const uint64_t y0 = word_at(x->y, i), y1 = word_at(x->y, i + 1);
        marks[i] = complex_marks(s, z0, z1, y0, y1);
        marks[i + 1] = complex_marks(s, z1, z0, y1, y0);
        found |= marks[i] | marks[i + 1];
    }
    return found;
}

INLINE bool mark(const screen *s, const screened *x, int raised, uint64_t *marks) {
    if (s->dtype == ELT_C128)
        return mark_c128(s, x, marks);
    if (s->dtype == ELT_C64)
        return mark_c64(s, x, marks);
    const open_flags open = {
        raised & FE_INVALID ? 0 : s->signs, raised & FE_DIVBYZERO ? 0 : s->signs,
        raised & FE_OVERFLOW ? 0 : s->signs, raised & FE_UNDERFLOW ? 0 : s->signs};
    if (s->has_limit)
        return mark_real(limited_marks, s, x, x->b ? x->b : x->a, open, marks);
    return x->b ? mark_real(real_marks, s, x, x->b, open, marks)
                : mark_real(real_marks, s, x, x->a, open, marks);
}

#define COMPILE_FOR(isa, attributes)                                                     \
    attributes static bool is_usual_##isa(const screen *s, const screened *x) {          \
        return is_usual(s, x);                                                           \
    }                                                                                    \
    attributes static bool is_safe_##isa(const screen *s, const char *a, size_t bytes) { \
        return is_safe(s, a, bytes);                                                     \
    }                                                                                    \
    attributes static bool mark_##isa(const screen *s, const screened *x, int raised,    \
                                      uint64_t *marks) {                                 \
        return mark(s, x, raised, marks);                                                \
    }

COMPILE_FOR(baseline, )
#ifdef __x86_64__
COMPILE_FOR(avx2, __attribute__((target("avx2"))))
COMPILE_FOR(avx512, __attribute__((target("avx512f,avx512vl"))))
#endif

static screen for_this_cpu(void) {
#ifdef __x86_64__
    if (elt_get_settings()->widest_isa == ELT_ISA_AVX512)
        return (screen){
            .is_safe = is_safe_avx512, .is_usual = is_usual_avx512, .mark = mark_avx512};
    if (elt_get_settings()->widest_isa == ELT_ISA_AVX2)
        return (screen){.is_safe = is_safe_avx2, .is_usual = is_usual_avx2, .mark = mark_avx2};
#endif
    return (screen){
        .is_safe = is_safe_baseline, .is_usual = is_usual_baseline, .mark = mark_baseline};
}

/* ---- Constants ---- */

/* From 2 to this power on, NumPy's loop may raise a flag although the result is usual. It is 0 if
 * there is no such limit. That of logaddexp is on the inputs' difference d, as e^-d underflows. */
static int limit_exponent(elt_op op, bool is_complex, bool is_double, int traits) {
    if (op == ELT_OP_LOGADDEXP)
        return is_double ? 9 : 6;
    if (is_complex && traits & COMPLEX_BY_EXP)
        return is_double ? 8 : 5;
    return !is_complex ? 0 : is_double ? 250 : 30;
}

screen make_screen(elt_op op, elt_dtype dtype, int traits) {
    const elt_dtype_def *whole = elt_dtype_info(dtype);
    const elt_dtype_def *part = whole->part ? elt_dtype_info(whole->part) : whole;
    const unsigned bits = 8 * part->bytes;
    const uint64_t last_bit = UINT64_MAX / (UINT64_MAX >> (64 - bits));
    const uint64_t binade = last_bit << (part->precision - 1), bias = 1 - part->min_exponent;
    const int limit = limit_exponent(op, whole != part, bits == 64, traits);

    screen s = for_this_cpu();
    s.dtype = dtype;
    s.has_limit = limit > 0;
    s.signs = last_bit << (bits - 1);
    s.one = bias * binade;
    s.infinity = (2 * bias + 1) * binade;
    s.quiet_nan = s.infinity + binade / 2;
    /* A polynomial may square or cube an input. f16 is computed in f32, where that is safe. */
    s.input_low = (dtype == ELT_F16 ? 1 : bias - bias / 4) * binade;
    s.safety = whole == part && dtype != ELT_F16 ? traits & SAFE_BITS : 0;
    s.safe_low = s.safety == SAFE_FROM_1 || !s.safety ? s.one : s.input_low;
    s.safe_high = s.safety == SAFE_WITHIN_1  ? s.one
                  : s.safety == SAFE_FOR_EXP ? (bias + (bits == 64 ? 9 : 6)) * binade
                                             : s.infinity - binade;
    s.input_high = s.has_limit ? (bias + limit) * binade : s.infinity;
    /* NumPy may round to the other side of the least normal number, or of the largest. */
    s.result_low = 2 * binade;
    s.result_high = s.infinity - 16 * last_bit;
    return s;
}
