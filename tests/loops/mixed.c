/* A loop that mixes types. Fails unless its vectors agree with scalar calls, and with a call from
 * the earliest constructor that a program may have. */
#include <math.h>

enum { N = 64, SINES = 2000 };
static double early[SINES];

static double sine_at(volatile int i) { return sin(i * 0.013); }

static __attribute__((constructor(101))) void before_main(void) {
    for (int i = 0; i < SINES; i++)
        early[i] = sine_at(i);
}

__attribute__((noinline)) void exponentials(int n, float *y) {
    for (int i = 0; i < n; i++)
        y[i] = (float)exp((double)y[i]);
}

int main(void) {
    float y[N];
    for (int i = 0; i < N; i++)
        y[i] = (float)i;
    exponentials(N, y);
    for (volatile int i = 0; i < N; i++)
        if (y[i] != (float)exp(i))
            return 1;
    for (int i = 0; i < SINES; i++)
        if (early[i] != sine_at(i))
            return 2;
    return 0;
}
