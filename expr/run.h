#pragma once

#include "elemtune/expr.h"
#include "runtime/table/table.h"

/* elt_expr_run with other blocking than the table's, for the tuner and the tests. The counts of
 * inputs and outputs are right. */
elt_status elt_expr_run_with(const elt_expr *expr, size_t n, const elt_input inputs[],
                             const elt_output outputs[], int32_t threads, elt_blocking blocking);

/* elt_expr_run_tensors, for a program without stages, after the checks of counts. `given` has the
 * outputs first. */
elt_status elt_run_on_tensors(const elt_expr *e, const struct DLManagedTensor *const given[],
                              uint64_t out_flags, int32_t threads, bool only_checks);
