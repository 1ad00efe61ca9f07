#include <elemtune.h>
#include <stdio.h>

int main(void) {
    float x[] = {0, 0.5f, 1}, y[3];
    if (elt_tanh_f32(3, x, y) != ELT_OK) {
        fprintf(stderr, "%s\n", elt_last_error());
        return 1;
    }
    printf("%g %g %g\n", y[0], y[1], y[2]);
    return 0;
}
