#include <elemtune.h>

int main(void) {
    float x[1000] = {0.5f}, y[1000];
    return elt_sin_f32(1000, x, y);
}
