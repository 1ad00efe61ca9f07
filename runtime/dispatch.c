#include "runtime/dispatch.h"

#include <stdlib.h>
#include <strings.h>

#include "runtime/error.h"
#include "runtime/rules.h"

elt_plan_slot elt_plans[ELT_TIER_COUNT][ELT_MAX_OPS][ELT_MAX_DTYPES];
elt_plan_slot elt_quick_plans[ELT_MAX_OPS][ELT_MAX_DTYPES];

typedef struct kept_plan {
    elt_plan plan;
    struct kept_plan *next;
} kept_plan;

static struct {
    const elt_variant *pin;
    kept_plan *kept; /* every plan that it has had, so that loading a table again costs no memory */
} cells[ELT_MAX_OPS][ELT_MAX_DTYPES];

typedef struct {
    const elt_table_entry *of_tier[ELT_TIER_COUNT];
} cell_rows;

void elt_set_pin(elt_op op, elt_dtype dtype, const elt_variant *variant) {
    cells[op][dtype].pin = variant;
}

static bool same_plan(const elt_plan *a, const elt_plan *b) {
    for (const elt_band *x = a->bands, *y = b->bands;; x++, y++) {
        if (x->last != y->last || x->variant != y->variant || x->threads != y->threads ||
            x->runner_up != y->runner_up || x->margin_permille != y->margin_permille)
            return false;
        if (x->last == SIZE_MAX)
            return a->source == b->source;
    }
}

static const elt_plan *keep(elt_op op, elt_dtype dtype, const elt_plan *plan) {
    kept_plan **list = &cells[op][dtype].kept;
    for (const kept_plan *known = *list; known; known = known->next)
        if (same_plan(&known->plan, plan))
            return &known->plan;
    kept_plan *added = malloc(sizeof *added);
    if (!added)
        return NULL;
    *added = (kept_plan){*plan, *list};
    *list = added;
    return &added->plan;
}

static void pass_over(elt_notes *notes, const elt_table_entry *entry, const char *why) {
    elt_fail(ELT_ERROR_TABLE, "passed over the row for %.80s on %.80s (%.80s): %s", entry->op,
             entry->dtype, entry->tier, why);
    elt_note(notes, "%s", elt_last_error());
}

static void index_rows(const elt_table *table, cell_rows (*rows)[ELT_MAX_DTYPES],
                       elt_notes *notes) {
    for (size_t i = 0; i < table->entry_count; i++) {
        const elt_table_entry *entry = &table->entries[i];
        if (strcasecmp(entry->device, "cpu") != 0)
            continue;
        const elt_op op = elt_op_named(entry->op);
        const elt_dtype dtype = elt_dtype_named(entry->dtype);
        elt_tier tier;
        if (!op || !dtype)
            pass_over(notes, entry,
                      op ? "the dtype is not registered" : "the op is not registered");
        else if (!elt_tier_named(entry->tier, &tier))
            pass_over(notes, entry, "there is no such tier");
        else if (rows[op][dtype].of_tier[tier])
            pass_over(notes, entry, "an earlier row is for the same");
        else
            rows[op][dtype].of_tier[tier] = entry;
    }
}

static bool choose_plan(elt_op op, elt_dtype dtype, elt_tier tier, const cell_rows *rows,
                        elt_notes *notes, elt_plan *plan) {
    const elt_variant *pin = cells[op][dtype].pin;
    if (pin && elt_variant_serves(pin, tier)) {
        elt_pinned_plan(pin, plan);
        return true;
    }
    const elt_table_entry *own = rows->of_tier[tier], *accurate = rows->of_tier[ELT_TIER_ACCURATE];
    if (own && elt_table_plan(op, dtype, tier, own, plan) == ELT_OK)
        return true;
    if (own)
        pass_over(notes, own, elt_last_error());
    if (!elt_default_plan(op, dtype, tier, plan))
        return false;

    /* A tier with no row takes the accurate one if it may, unless it has something faster. */
    elt_plan borrowed;
    if (!own && accurate && !(plan->bands[0].variant->def.flags & ELT_VARIANT_FAST) &&
        elt_table_plan(op, dtype, tier, accurate, &borrowed) == ELT_OK)
        *plan = borrowed;
    return true;
}

static bool publish_cell(elt_op op, elt_dtype dtype, const cell_rows *rows, bool quick,
                         elt_notes *notes) {
    for (elt_tier tier = ELT_TIER_ACCURATE; (int)tier < ELT_TIER_COUNT; tier++) {
        elt_plan plan;
        if (!choose_plan(op, dtype, tier, rows, notes, &plan))
            continue;
        const elt_plan *kept = keep(op, dtype, &plan);
        if (!kept)
            return false;
        elt_plans[tier][op][dtype] = kept;
    }
    if (quick)
        elt_quick_plans[op][dtype] = elt_plans[ELT_TIER_ACCURATE][op][dtype];
    return true;
}

elt_status elt_publish_plans(const elt_table *table, bool quick, elt_notes *notes) {
    cell_rows(*rows)[ELT_MAX_DTYPES] = calloc((size_t)elt_op_end(), sizeof *rows);
    bool fine = rows != NULL;
    if (fine)
        index_rows(table, rows, notes);
    for (elt_op op = 1; op < elt_op_end(); op++)
        for (elt_dtype dtype = 1; fine && dtype < elt_dtype_end(); dtype++)
            fine = publish_cell(op, dtype, &rows[op][dtype], quick, notes);
    free(rows);
    return fine ? ELT_OK : elt_fail(ELT_ERROR_MEMORY, "out of memory");
}
