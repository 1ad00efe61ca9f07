/* A table keeps only a few revisions of a kernel. The trials and stored variants of the others go
 * with their entries. But any number of tables may share a store, so only the one beside it prunes
 * it, and the others mark their variants to be kept. */
#pragma once

#include "runtime/table/table.h"

/* After the table has been given an entry for `code`. On failure it has said why. */
bool prune_store(const char *table_path, const char *store, uint64_t code, const elt_table *before);
