/* A formula with reductions, as stages. Each stage is one reduction, whose result becomes a further
 * variable. Its inputs, and at last the formula's results, are ordinary programs of the variables.
 * An input's program runs on one panel at a time, so the input is never written out whole. */
#pragma once

#include "expr/program.h"

/* A variable as it is, or a program of all variables so far. It is absent if it reads nothing and
 * has no program. */
typedef struct {
    int variable;
    elt_expr *program;
    uint64_t reads;   /* a bit for each variable */
    elt_type type;    /* as the rules of promotion see it */
    elt_dtype stored; /* which may be more precise */
} elt_value;

typedef struct {
    elt_op op;
    elt_axes axes;
    elt_value inputs[ELT_MAX_INPUTS], param;
    elt_type type;
    elt_dtype dtype; /* that it works in, and keeps its result in */
    char name[32];   /* of its variable */
} elt_stage;

typedef struct elt_stages {
    int variables; /* the caller's, after which come the stages' */
    int count;
    elt_value results[ELT_EXPR_MAX_OUTPUTS];
    bool ends_in_stage; /* the one result is that of the last stage */
    elt_stage at[];
} elt_stages;

static inline bool elt_is_present(const elt_value *v) { return v->reads || v->program; }

/* Sets e->stages if the text has reductions, and then the outputs' count and dtypes. It changes the
 * syntax. Free the stages afterwards, even if it fails. */
elt_status elt_make_stages(elt_syntax *syntax, const elt_variable *variables, int count,
                           elt_promotion rules, elt_expr *e);
void elt_free_stages(elt_stages *stages);

/* Each value in the order of running, from index 0 until NULL. */
elt_value *elt_value_at(elt_stages *stages, int index);

/* `given` has the outputs first, and has passed the checks of counts and dtypes. */
elt_status elt_run_stages(const elt_expr *e, const struct DLManagedTensor *const given[],
                          uint64_t out_flags, int32_t threads);

/* The same on arrays of n elements. A result has one element, or n. */
elt_status elt_run_stages_on_arrays(const elt_expr *e, size_t n, const elt_input inputs[],
                                    const elt_output outputs[], int32_t threads);
