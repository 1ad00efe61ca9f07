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

/* One tier of one cell, which is what an entry of a table is for. */
typedef struct {
    elt_op op;
    elt_dtype dtype;
    elt_tier tier;
} entry_key;

enum { KEY_TEXT_SIZE = 2 * ELT_MAX_NAME + 16 };

/* "sin f32", and then the tier unless it is the accurate one. */
const char *key_text(entry_key key, char text[KEY_TEXT_SIZE]);
