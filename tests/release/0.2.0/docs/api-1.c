#include <elemtune/float16.h>

int main(void) {
    elt_f16 y[4];
    return elt_fill_f16(4, elt_f16_from_double(1.5), y) != ELT_OK || elt_f16_to_float(y[3]) != 1.5f;
}
