/* What a program called, as the runtime writes it under ELEMTUNE_RECORD. */
#pragma once

#include "tuner/formulas/formula.h"
#include "tuner/space/variant_list.h"

typedef struct {
    usage *cells[ELT_MAX_OPS][ELT_MAX_DTYPES][ELT_TIER_COUNT]; /* NULL where it made no call */
    bool has_calls;
    formula *formulas;
    size_t formula_count;
    json_t *kernel_calls; /* the rows for users' kernels */
} recording;

/* Sums the rows for one device, or with NULL reads only those for kernels. Whatever is passed over
 * gets a warning. NULL, after saying why, if the file is anything but such a record. */
recording *recording_read(const char *path, const char *device);
void recording_free(recording *r);

static inline const usage *recording_usage(const recording *r, entry_key key) {
    return r->cells[key.op][key.dtype][key.tier];
}
