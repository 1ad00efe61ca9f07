/* Computes sines, and says which kernel did it and why. */
#include <stdio.h>

#include <elemtune.h>

enum { N = 4096 };

static int failure(void) {
    fprintf(stderr, "%s\n", elt_last_error());
    return 1;
}

int main(void) {
    static float x[N], y[N];
    for (int i = 0; i < N; i++)
        x[i] = (float)i / 1024;
    if (elt_sin_f32(N, x, y) != ELT_OK)
        return failure();
    printf("sin(%g) = %.7f\n", x[512], y[512]);

    elt_call call = ELT_CALL_INIT;
    call.op = ELT_OP_SIN;
    call.n = N;
    call.in[0].dtype = call.out.dtype = ELT_F32;
    elt_explanation why = {.size = sizeof why};
    if (elt_explain(&call, &why) != ELT_OK)
        return failure();
    printf("variant: %s\nsource: %s\ntable: %s\n%s", why.variant, why.source,
           why.table ? why.table : "none", why.notes);
    return 0;
}
