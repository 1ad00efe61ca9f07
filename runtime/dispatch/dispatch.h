/* The plans in force. A cell is planned when it is first used, in memory that is already there.
 *
 * Calls read plans without a lock, while a new table may be rewriting them in place. A call can
 * then see some bands of each. That is harmless: every variant of the cell serves every size, a
 * call takes one variant, and the last band always ends the search. */
#pragma once

#include "runtime/dispatch/policy.h"
#include "runtime/registry/signature.h"

typedef struct {
    _Atomic size_t last;
    _Atomic(const elt_variant *) variant; /* NULL where none serves the tier */
    _Atomic int32_t threads;
} elt_live_band;

typedef struct {
    _Atomic bool is_quick; /* calls have nothing to do but to run a kernel; see api/quick.h */
    _Atomic bool is_planned;

    /* These are set with the first plans, and never change. */
    bool is_simple; /* at most two inputs, of the cell's dtype, and one output */
    uint8_t in_alignment, out_alignment;
    const void *default_params; /* as a kernel expects them */
    elt_signature signature;

    elt_live_band plans[ELT_TIER_COUNT][ELT_MAX_BANDS];
    elt_params_copy rounded_defaults;
} elt_cell;

typedef struct elt_target {
    elt_venue venue;
    struct elt_target *next;
    bool has_plans[ELT_MAX_OPS]; /* so that replanning need not touch the other cells' pages */
    elt_cell cells[ELT_MAX_OPS][ELT_MAX_DTYPES];
} elt_target;

extern __attribute__((visibility("hidden"))) elt_target elt_cpu;

static inline const elt_live_band *elt_live_band_for(const elt_cell *planned, elt_tier tier,
                                                     size_t n) {
    const elt_live_band *band = planned->plans[tier];
    while (n > atomic_load_explicit(&band->last, memory_order_relaxed))
        band++;
    return band;
}

elt_cell *elt_plan_new_cell(elt_target *target, elt_op op, elt_dtype dtype) __attribute__((cold));

/* The cell of a registered op and dtype, with its plans. */
static inline elt_cell *elt_planned_cell(elt_target *target, elt_op op, elt_dtype dtype) {
    elt_cell *found = &target->cells[op][dtype];
    return found->is_planned ? found : elt_plan_new_cell(target, op, dtype);
}

/* The variant and the threads for n elements. It fails if no variant serves. */
elt_status elt_find_band(elt_target *target, elt_op op, elt_dtype dtype, elt_tier tier, size_t n,
                         elt_band *band);

/* ---- For holders of the lock ---- */

/* The target for the CPU, whose `model` is NULL, or for a GPU. NULL if memory runs out. */
elt_target *elt_target_for(elt_device device, const char *model);

/* Brings the planned cells up to date after a change of table, pins or variants. It cannot fail. */
void elt_replan(void);

/* A line for each row of the table that a known target cannot use. Notes have a limit, so the
 * rows of one op, or of ELT_OP_NONE, come first. */
void elt_note_rows(elt_op first, elt_notes *notes);
