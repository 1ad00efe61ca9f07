/* A user's program: runs two formulas, one far more than the other, and says how they ran. */
#include <elemtune/expr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 5000 };

static float x[N], y[N];

static int run(const char *text, int times) {
    const double rate = 0.25;
    const elt_variable variables[] = {{"rate", ELT_F64, ELT_VARIABLE_NUMBER},
                                      {"x", ELT_F32, ELT_VARIABLE_ARRAY}};
    const elt_input inputs[] = {{&rate, ELT_F64, 0}, {x, ELT_F32, 1}};
    elt_expr *expr;
    char *steps = NULL;
    elt_status status = elt_expr_compile(text, variables, 2, ELT_TIER_ACCURATE, &expr);
    for (int i = 0; i < times && status == ELT_OK; i++)
        status = elt_expr_run(expr, N, inputs, 2, &(elt_output){y, ELT_F32, 1}, 1, 0);
    if (status == ELT_OK)
        status = elt_expr_explain(expr, N, 0, &steps);
    unsigned hash = 0, bits;
    for (int i = 0; i < N; i++) {
        memcpy(&bits, &y[i], sizeof bits);
        hash = hash * 31 + bits;
    }
    printf("%sbits %08x\n", status ? elt_last_error() : steps, hash);
    free(steps);
    elt_expr_free(expr);
    return status;
}

int main(void) {
    for (int i = 0; i < N; i++)
        x[i] = (float)i / 1000;
    return run("(x + 1) * (x + 2) * (x + 3) + x", 1) ||
           run("# */ \"; $(touch planted)\n"
               "d = x * x + 1; where(d > 2, d * rate, d - x) * exp(-x)",
               1000);
}
