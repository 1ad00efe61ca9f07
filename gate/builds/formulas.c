#include "gate/builds/formulas.h"

#include "gate/builds/crash.h"
#include "runtime/registry/signature.h"
#include "support/memory.h"

/* The op selects a formula, and lends it the arrays `a` and `b`. */
static const struct {
    elt_op op;
    const char *text;
} formulas[] = {{ELT_OP_ADD, "a*b + a - 0.5"},
                {ELT_OP_MULTIPLY, "where(a > b, a*a, 0.1*b)"},
                {ELT_OP_DIVIDE, "a / sqrt(a*a + b*b)"},
                {ELT_OP_EXP, "exp(-abs(a)) * a"},
                {ELT_OP_TANH, "a * (1 + tanh(0.8*a + 0.04*a**3))"},
                {ELT_OP_DOT, "sum((a - b)**2)"},
                {ELT_OP_MEAN, "a - mean(a)"}};

static const elt_dtype dtypes[] = {ELT_F32, ELT_F64, ELT_BF16};

/* The cost of a call, of one block, and of many. */
static const size_t sizes[] = {SMALL_SIZE, IN_CACHE_SIZE, LARGEST_TIMED_SIZE};

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Its `expr` is NULL if the build refuses it. */
static bound_formula compile(const build_row *row, const library *lib) {
    crash_context("%s ran the formula %s", lib->path, row->formula);
    bound_formula f = {.lib = lib,
                       .input_count = elt_signature_of(row->cell.op, row->cell.dtype).inputs,
                       .n = row->n};
    lib->find_dtype(elt_dtype_info(row->cell.dtype)->name, &f.output.dtype);
    const elt_variable variables[] = {{"a", f.output.dtype, ELT_VARIABLE_ARRAY},
                                      {"b", f.output.dtype, ELT_VARIABLE_ARRAY}};
    lib->expr_compile(row->formula, variables, f.input_count, row->tier, &f.expr);
    return f;
}

static bool is_taken(const build_row *row, const library *lib) {
    bound_formula f = compile(row, lib);
    const bool taken = f.expr != NULL;
    formula_free(&f);
    return taken;
}

static void add_sizes(build_row row, row_list *list) {
    for (const size_t *n = sizes; n < sizes + COUNT(sizes); n++) {
        row.n = *n;
        row.name = format_text("formula %s n=%zu %s", elt_dtype_info(row.cell.dtype)->name, *n,
                               row.formula);
        row_list_add(list, row);
    }
}

void add_formula_rows(const library libs[2], const selection *chosen, row_list *list) {
    for (const elt_dtype *dtype = dtypes; dtype < dtypes + COUNT(dtypes); dtype++) {
        for (size_t i = 0; i < COUNT(formulas); i++) {
            const build_row row = {
                .cell = {formulas[i].op, *dtype}, .formula = formulas[i].text, .used = true};
            if (is_chosen(chosen, row.cell) && is_taken(&row, &libs[BASE]) &&
                is_taken(&row, &libs[HEAD]))
                add_sizes(row, list);
        }
    }
}

bound_formula formula_bind(const build_row *row, const library *lib, const elt_arrays *x) {
    bound_formula f = compile(row, lib);
    for (size_t i = 0; i < f.input_count; i++)
        f.inputs[i] = (elt_input){.data = x->in[i], .stride = 1, .dtype = f.output.dtype};
    f.output = (elt_output){.data = x->out[0], .stride = 1, .dtype = f.output.dtype};
    if (formula_run(&f) != ELT_OK)
        row_give_up(row, lib);
    return f;
}

elt_status formula_run(const bound_formula *f) {
    return f->lib->expr_run(f->expr, f->n, f->inputs, f->input_count, &f->output, 1, 1);
}

void formula_free(bound_formula *f) {
    if (f->expr)
        f->lib->expr_free(f->expr);
    f->expr = NULL;
}
