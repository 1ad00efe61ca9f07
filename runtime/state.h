/* Start-up, and the changes that may follow it: tables, pins and plugins. One lock orders them. */
#pragma once

#include "runtime/plan.h"

/* Like elt_init, but it does not report a missing table: enough for reading the registry. */
void elt_start(void);

/* These fail with a message that names what is not registered. */
elt_status elt_check_op(elt_op op);
elt_status elt_check_dtype(elt_dtype dtype);

/* The CPU plan in force for a registered op and dtype. It fails if there is none. */
elt_status elt_find_plan(elt_op op, elt_dtype dtype, elt_tier tier, const elt_plan **plan);

/* The path of the table in use, or NULL, and the notes on what was passed over. */
void elt_describe_table(const char **path, const char **notes);
