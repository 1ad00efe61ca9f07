/* A cell is one op in one dtype. */
#pragma once

#include "runtime/registry/registry.h"

/* The cells that --op and --dtype pick. Zeroed, it picks all. */
typedef struct {
    bool some_ops, some_dtypes;
    bool ops[ELT_MAX_OPS], dtypes[ELT_MAX_DTYPES];
} selection;

typedef struct {
    elt_op op;
    elt_dtype dtype;
} cell;

/* The selected cells that have variants, by dtype and then op. Exits if there are none. The array
 * lives until the next call. */
const cell *selected_cells(const selection *s, size_t *count);
