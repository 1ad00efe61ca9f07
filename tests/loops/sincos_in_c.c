/* GCC does not call the class c's sincosf, whose pointers take eight registers. */
#include <math.h>

typedef float floats __attribute__((vector_size(32)));
typedef long two __attribute__((vector_size(16)));
void sincos_in_c(floats, two, two, two, two, two, two, two, two) __asm__("_ZGVcN8vvv_sincosf");

int main(void) {
    const floats x = {1, 2, 3, 4, 5, 6, 7, 8};
    float s[8] = {0}, c[8] = {0};
#define AT(array, i) ((two){(long)&(array)[7 - (i)], (long)&(array)[6 - (i)]})
    sincos_in_c(x, AT(s, 0), AT(s, 2), AT(s, 4), AT(s, 6), AT(c, 0), AT(c, 2), AT(c, 4), AT(c, 6));
    for (int i = 0; i < 8; i++)
        if (!(fabsf(s[7 - i] - sinf(x[i])) < 1e-6f && fabsf(c[7 - i] - cosf(x[i])) < 1e-6f))
            return 1;
    return 0;
}
