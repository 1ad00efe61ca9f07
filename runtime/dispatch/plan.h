/* A plan says which variant serves each size of one cell in one tier. */
#pragma once

#include "runtime/registry/registry.h"
#include "runtime/table/table.h"

typedef struct {
    size_t last; /* the most elements that it serves; SIZE_MAX in the final band */
    const elt_variant *variant;
    const elt_variant *runner_up; /* or NULL */
    int32_t threads;              /* before the caller's limit */
    int32_t margin_permille;
} elt_band;

typedef enum { ELT_FROM_DEFAULT, ELT_FROM_TABLE, ELT_FROM_PIN } elt_plan_source;

typedef struct {
    elt_band bands[ELT_MAX_BANDS];
    elt_plan_source source;
    const char *table;  /* the path of the one that it came from, in a plan that serves calls */
    bool keeps_default; /* the tuner found nothing better than the default's variants */
} elt_plan;

static inline const elt_band *elt_band_for(const elt_plan *plan, size_t n) {
    const elt_band *band = plan->bands;
    while (n > band->last)
        band++;
    return band;
}

/* What serves without a table. False if no variant can. */
bool elt_default_plan_on(elt_device device, elt_op op, elt_dtype dtype, elt_tier tier,
                         elt_plan *plan);
static inline bool elt_default_plan(elt_op op, elt_dtype dtype, elt_tier tier, elt_plan *plan) {
    return elt_default_plan_on(ELT_DEVICE_CPU, op, dtype, tier, plan);
}

/* A hash of the plugins' code that a plan runs, or 0 if all of it is built in. */
uint64_t elt_plan_code(const elt_plan *plan);

/* Why an entry cannot be used: a variant, and what is wrong with it. Both are NULL if it can. */
typedef struct {
    const char *variant, *why;
} elt_entry_fault;

/* An entry can be used if each band's variant is known, runs here, serves the tier and
 * gives the same bits as the others, and if any plugin's code in it is what the tuner checked.
 * The second function leaves the fault in elt_last_error(). */
elt_entry_fault elt_plan_from_entry(elt_device device, elt_op op, elt_dtype dtype, elt_tier tier,
                                    const elt_table_entry *entry, elt_plan *plan);
elt_status elt_table_plan_on(elt_device device, elt_op op, elt_dtype dtype, elt_tier tier,
                             const elt_table_entry *entry, elt_plan *plan);
static inline elt_status elt_table_plan(elt_op op, elt_dtype dtype, elt_tier tier,
                                        const elt_table_entry *entry, elt_plan *plan) {
    return elt_table_plan_on(ELT_DEVICE_CPU, op, dtype, tier, entry, plan);
}

/* The default's threads, with one variant for every size. */
void elt_pinned_plan(const elt_variant *variant, elt_plan *plan);
