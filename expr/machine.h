/* Runs a program's steps on one block. */
#pragma once

#include "expr/program.h"
#include "runtime/registry/signature.h"

/* What the table, pins and defaults now choose for each step, on blocks of n elements. */
elt_status elt_bind_steps(const elt_expr *e, size_t n, elt_binding *bindings);

/* The params that a step's kernel gets, which may lie in `copy`. */
const void *elt_step_params(const elt_expr *e, int at, char *const *places, elt_params_copy *copy);

/* Of a set of outputs, as bits, those in which element `at` starts a cache line. */
uint32_t elt_aligned_outputs(const elt_expr *e, char *const *places, size_t at, uint32_t outputs);

/* How a chain treats arrays that are too long for the caches. */
typedef struct {
    uint32_t streamed;       /* the outputs that may bypass them, as bits */
    const uint16_t *fetched; /* the places to fetch ahead of their use, and then 0; or NULL */
} elt_traffic;

/* Runs the step on n elements, and with it the rest of its chain. */
elt_status elt_run_step(const elt_expr *e, int at, const elt_binding *bindings, char *const *places,
                        size_t n, elt_traffic traffic);

/* Tells the workload's record of the ops of one block. */
void elt_record_steps(const elt_expr *e, const elt_binding *bindings, size_t n);
