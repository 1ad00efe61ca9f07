/* Calls a plugin's op and dtype by name. Usage: use_plugin [PLUGIN] */
#include <stdio.h>

#include <elemtune.h>

static elt_status run(const char *op, const char *dtype, size_t n, const void *x, void *y) {
    elt_call call = ELT_CALL_INIT;
    elt_explanation why = {.size = sizeof why};
    call.n = n;
    call.in[0].data = x;
    call.out.data = y;
    elt_status status;
    if ((status = elt_find_dtype(dtype, &call.in[0].dtype)) ||
        (status = elt_find_op(op, &call.op)) ||
        (status = elt_result_dtype(call.op, call.in[0].dtype, &call.out.dtype)) ||
        (status = elt_apply(&call)) || (status = elt_explain(&call, &why)))
        return status;
    printf("%s on %s: %s, from the %s\n", op, dtype, why.variant, why.source);
    return ELT_OK;
}

int main(int argc, char **argv) {
    enum { N = 1024, F16_ONE = 0x3c00 };
    static elt_f16 z[N][2] = {{0, F16_ONE}}, angle[N];
    static float x[N], y[N];
    if ((argc > 1 && elt_load_plugin(argv[1])) || run("angle", "c32", N, z, angle) ||
        run("sigmoid", "f32", N, x, y)) {
        fprintf(stderr, "%s\n", elt_last_error());
        return 1;
    }
    printf("angle(i) = 0x%04x, sigmoid(0) = %g\n", angle[0], y[0]);
    return 0;
}
