/* The account of which variant of a user's kernel serves a shape. */
#pragma once

#include "runtime/base/notes.h"
#include "runtime/table/shape.h"

typedef struct {
    const char *variant; /* NULL for the default */
    bool is_from_table;  /* which may have chosen the default */
    const char *why;
    const char *table;  /* the one that has an entry for this very code, or NULL */
    elt_shape measured; /* the shape whose row was consulted, or all 0 */
    elt_notes notes;    /* on what was passed over */
} elt_variant_account;

/* `device` is as elt_target_name gives it. It loads what a program would. */
void elt_explain_variant(const elt_tunable *kernel, const char *device, const elt_shape *shape,
                         elt_variant_account *account);
