#include "cells/selection.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/registry/rules.h"
#include "support/messages.h"

const cell *selected_cells(const selection *s, size_t *count) {
    static cell cells[ELT_MAX_OPS * ELT_MAX_DTYPES];
    *count = 0;
    for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++)
        for (elt_op op = 1; op < elt_op_end(); op++)
            if ((!s->some_ops || s->ops[op]) && (!s->some_dtypes || s->dtypes[dtype]) &&
                !elt_is_shadowed(op) && elt_first_variant(op, dtype))
                cells[(*count)++] = (cell){op, dtype};
    if (*count == 0)
        exit(cli_error("no selected op has kernels for a selected dtype; see 'elemtune list'"));
    return cells;
}

const char *key_text(entry_key key, char text[KEY_TEXT_SIZE]) {
    const bool usual = key.tier == ELT_TIER_ACCURATE;
    snprintf(text, KEY_TEXT_SIZE, "%s %s%s%s", elt_op_info(key.op)->name,
             elt_dtype_info(key.dtype)->name, usual ? "" : " ",
             usual ? "" : elt_tier_name(key.tier));
    return text;
}
