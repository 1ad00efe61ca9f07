/* What dispatch adds to a kernel's own time. */
#pragma once

#include "tuner/backends/backend.h"

typedef enum { PATH_DIRECT, PATH_TYPED, PATH_GENERIC, PATH_COUNT } call_path;

/* Whether there is an elt_OP_DTYPE. */
bool has_typed_call(elt_op op, elt_dtype dtype);

/* Times the trial's variant, which must be the one that dispatch picks, when called directly, by
 * its typed call and by elt_apply. A call on path p in round r takes ns[p * rounds + r]. If there
 * is no typed call, elt_apply stands in. */
void overhead_sample(trial *t, size_t rounds, double *ns);
