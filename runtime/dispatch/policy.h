/* Which plan a cell gets: its pin's, else that of the first table with a usable row, else the
 * default. All of this is for holders of the lock, and allocates nothing. */
#pragma once

#include "runtime/base/notes.h"
#include "runtime/dispatch/plan.h"
#include "runtime/table/layers.h"

/* Takes ownership of the tables, of which there may be none. */
void elt_set_tables(const elt_layers *loaded);
const elt_layers *elt_tables_in_use(void);

/* NULL removes the cell's pins. */
void elt_set_pin(elt_op op, elt_dtype dtype, const elt_variant *variant);

/* Whether a table or a pin might offload anything. Until then, CUDA need not be started. This
 * needs no lock. */
bool elt_may_offload(void);

/* How expressions run: as the tables say, or else by default. This needs no lock either. */
#define ELT_DEFAULT_BLOCKING ((elt_blocking){4096, 16 << 20})
elt_blocking elt_table_blocking(void);

/* The CPU, or one way of using one model of GPU, with its name in tables. */
typedef struct {
    elt_device device;
    char name[ELT_TARGET_NAME_SIZE];
} elt_venue;

/* False if no variant can serve. */
bool elt_choose_plan(const elt_venue *venue, elt_op op, elt_dtype dtype, elt_tier tier,
                     elt_plan *plan);

/* Whether the tables have rows that the tier would follow, and none of them can be used. */
bool elt_has_unusable_row(const elt_venue *venue, elt_op op, elt_dtype dtype, elt_tier tier);

/* Adds a line for each of the venue's rows that cannot be used: those of one op, or the others. */
void elt_note_unused_rows(const elt_venue *venue, elt_op op, bool of_that_op, elt_notes *notes);

/* Counts the calls of elt_set_tables. Anyone may read it. */
extern __attribute__((visibility("hidden"))) _Atomic unsigned elt_table_changes;
