/* 16-bit elements that are passed by value, from C and from C++. With -DAMBIGUOUS=ARGUMENT and
 * -DFILL=FUNCTION it must not compile. */
#include <elemtune.h>

#include <stdio.h>

#define ONE_AND_A_HALF 0x3e00

static int failures;
static uint16_t y[3];

static void expect_at(int line, int holds) {
    if (!holds)
        failures += fprintf(stderr, "the check on line %d failed\n", line) != 0;
}
#define EXPECT(condition) expect_at(__LINE__, condition)
#define FILLS(call, bits) EXPECT((call) == ELT_OK && y[0] == (bits) && y[2] == (bits))

#ifdef __cplusplus
struct number {
    operator float() const { return 1.5f; }
};
#endif

static void numbers_are_rounded(void) {
    float counter = 2;
    FILLS(elt_fill_f16(3, 1.5, y), 0x3e00);
    FILLS(elt_fill_bf16(3, 1.5f, y), 0x3fc0);
    FILLS(elt_fill_f16(3, -1e9, y), 0xfc00);
    FILLS(elt_fill_bf16(3, -0.0, y), 0x8000);
    FILLS(elt_fill_f16(3, 0x1p-1, y), 0x3800);
    FILLS(elt_fill_f16(3, 1 + 0x1p-11 + 0x1p-40, y), 0x3c01); /* a tie, if it went through float */
    FILLS(elt_fill_bf16(3, elt_f16_to_float(0x3e00), y), 0x3fc0);
    FILLS(elt_fill_f16(3, counter++, y), 0x4000);
    EXPECT(counter == 3);
    EXPECT(elt_f16_to_float(1.5) == 1.5f && elt_bf16_to_float(-3.0f) == -3);
#ifdef __cplusplus
    FILLS(::elt_fill_f16(3, number(), y), 0x3e00);
#endif
}

static void bits_stay_bits(void) {
    const elt_f16 smallest = 1;
    const int counted = 0x4000;
    elt_status (*const fill)(size_t, elt_f16, elt_f16 *) = elt_fill_f16;
    FILLS(elt_fill_f16(3, smallest, y), 1);
    FILLS(elt_fill_bf16(3, 0, y), 0);
    FILLS(elt_fill_bf16(3, 0X3F80, y), 0x3f80);
    FILLS(elt_fill_f16(3, ONE_AND_A_HALF, y), 0x3e00);
    FILLS(elt_fill_f16(3, (elt_f16)counted, y), 0x4000);
    FILLS(elt_fill_f16(3, elt_f16_from_double(1), y), 0x3c00);
    FILLS(fill(3, 0x4200, y), 0x4200);
    EXPECT(elt_f16_to_float(y[1]) == 3 && elt_bf16_to_float(16384) == 2);
}

int main(int count, char **arguments) {
    (void)count, (void)arguments;
#ifdef AMBIGUOUS
    FILL(3, AMBIGUOUS, y);
#endif
    numbers_are_rounded();
    bits_stay_bits();
    return failures != 0;
}
