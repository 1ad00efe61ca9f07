/* The plans in force. Calls read them without a lock, so a plan never changes and is never freed:
 * a new one takes its place. */
#pragma once

#include "runtime/notes.h"
#include "runtime/plan.h"

typedef _Atomic(const elt_plan *) elt_plan_slot;

/* NULL where no variant serves. */
extern elt_plan_slot elt_plans[ELT_TIER_COUNT][ELT_MAX_OPS][ELT_MAX_DTYPES];

/* The accurate plans again, but NULL whenever calls have more to do than run a kernel. */
extern __attribute__((visibility("hidden")))
elt_plan_slot elt_quick_plans[ELT_MAX_OPS][ELT_MAX_DTYPES];

/* The rest is for holders of the state lock. */

void elt_set_pin(elt_op op, elt_dtype dtype, const elt_variant *variant);

/* Plans every cell from its pin, else `table`, else the default. Notes the rows it cannot use. */
elt_status elt_publish_plans(const elt_table *table, bool quick, elt_notes *notes);
