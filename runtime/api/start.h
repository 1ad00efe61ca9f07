/* Start-up: the built-ins, the variables and the search for tables. */
#pragma once

#include "runtime/dispatch/dispatch.h"

/* Like elt_init, but it does not report a missing table: enough for reading the registry. */
void elt_start(void);

/* The path of the first table in use, or NULL, and the notes on what was passed over. Those on
 * the rows of `op`, which may be ELT_OP_NONE, come before those on other rows. */
void elt_describe_table(elt_op op, const char **path, const char **notes);

/* Searches the usual places, as at start-up, and adopts what it finds. */
elt_status elt_find_tables_again(void);

/* ---- For holders of the lock ---- */

/* Takes ownership of the tables, whose paths must live as long as the process. */
void elt_adopt_tables(const elt_layers *layers);

/* Follows every change of pins or plugins. */
void elt_apply_change(void);
