/* What an entry of a report really runs. */
#pragma once

#include "runtime/table/table.h"

/* An entry's bands, with the word "default" replaced by the variants that it stands for. */
typedef struct {
    size_t count;
    elt_table_band at[2 * ELT_MAX_BANDS];
    bool keeps_default; /* every band said so */

    /* Why this machine passes the entry over, with the plugins that are loaded; or NULL. */
    const char *culprit, *fault;
} served_bands;

/* The default is known from `measured`, which is the entry's cell or NULL, or else if the table is
 * for this machine. Otherwise the word stays. */
served_bands served_bands_of(const elt_table *table, const elt_table_entry *entry,
                             const json_t *measured);
