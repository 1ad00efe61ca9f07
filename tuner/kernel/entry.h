/* A kernel's entry in a table. The table's keys are in lower case, as table_file_read leaves them.
 */
#pragma once

#include "runtime/table/layers.h"
#include "tuner/kernel/confirm.h"

/* The entry for this very code, and the table that has it; or NULL. */
const elt_kernel_entry *find_kernel_entry(const elt_layers *tables,
                                          const kernel_description *kernel, const char *device,
                                          const elt_layer **layer);

/* The JSON of its rows, in their order, which also has the gains. */
json_t *kernel_rows_json(const elt_table *table, const elt_kernel_entry *entry);

/* The shapes of its rows, or with NULL those of the description. */
shape_list kernel_entry_shapes(const elt_kernel_entry *entry, const kernel_description *kernel);

/* Puts the winners into the store and then into the table, beside the rows for other shapes that
 * still hold. On failure it has said why. */
bool save_kernel_entry(const char *table_path, const char *store, const testbed *t,
                       const journal *j, const shape_outcome *outcomes);

/* For merging: gives the entries of `news` what `old` has for other shapes, or with a greater gain.
 * Shards search different settings on the same shapes. */
void keep_better_rows(const elt_table *news, const elt_table *old);
