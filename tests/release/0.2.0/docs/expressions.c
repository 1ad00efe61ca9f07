#include <elemtune/expr.h>
#include <stdio.h>

int main(void) {
    float x[3] = {-1, 0, 2}, y[3];
    double sigma = 0.5;
    const elt_variable variables[] = {{"x", ELT_F32, ELT_VARIABLE_ARRAY},
                                      {"sigma", ELT_F64, ELT_VARIABLE_NUMBER}};
    const elt_input inputs[] = {{x, ELT_F32, 1}, {&sigma, ELT_F64, 0}};
    const elt_output output = {y, ELT_F32, 1};

    elt_expr *expr;
    elt_status status = elt_expr_compile("exp(-0.5 * (x / sigma)**2)", variables, 2,
                                         ELT_TIER_ACCURATE, &expr);
    if (status == ELT_OK)
        status = elt_expr_run(expr, 3, inputs, 2, &output, 1, 0);
    if (status != ELT_OK)
        fprintf(stderr, "%s\n", elt_last_error());
    elt_expr_free(expr);
    return status;
}
