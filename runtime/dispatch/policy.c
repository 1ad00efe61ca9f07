#include "runtime/dispatch/policy.h"

#include "runtime/base/error.h"
#include "runtime/base/names.h"
#include "runtime/registry/rules.h"

static elt_layers layers;
static const elt_variant *pins[ELT_MAX_OPS][ELT_MAX_DTYPES][ELT_DEVICE_COUNT];
_Atomic unsigned elt_table_changes;
static _Atomic bool may_offload;
static _Atomic size_t block_bytes, threads_from;

static bool has_offload_rows(const elt_table *table) {
    for (size_t i = 0; i < table->entry_count; i++)
        if (elt_after_prefix(table->entries[i].device, elt_device_name(ELT_DEVICE_OFFLOAD)))
            return true;
    return false;
}

void elt_set_tables(const elt_layers *loaded) {
    elt_layers_free(&layers);
    layers = *loaded;
    elt_table_changes++;
    elt_blocking first = {0};
    for (size_t i = 0; i < layers.count; i++) {
        const elt_table *table = &layers.at[i].table;
        first.block_bytes = first.block_bytes ? first.block_bytes : table->blocking.block_bytes;
        first.threads_from = first.threads_from ? first.threads_from : table->blocking.threads_from;
        may_offload |= has_offload_rows(table);
    }
    block_bytes = first.block_bytes;
    threads_from = first.threads_from;
}

const elt_layers *elt_tables_in_use(void) { return &layers; }

void elt_set_pin(elt_op op, elt_dtype dtype, const elt_variant *variant) {
    for (elt_device device = ELT_DEVICE_CPU; (int)device < ELT_DEVICE_COUNT; device++)
        if (!variant || elt_variant_runs_on(variant, device))
            pins[op][dtype][device] = variant;
    may_offload |= variant && elt_variant_offloads(variant);
}

bool elt_may_offload(void) { return may_offload; }

elt_blocking elt_table_blocking(void) {
    const elt_blocking given = {block_bytes, threads_from}, usual = ELT_DEFAULT_BLOCKING;
    return (elt_blocking){given.block_bytes ? given.block_bytes : usual.block_bytes,
                          given.threads_from ? given.threads_from : usual.threads_from};
}

/* The first, if there are several. */
static const elt_table_entry *find_row(const elt_table *table, const elt_venue *venue, elt_op op,
                                       elt_dtype dtype, elt_tier tier) {
    const char *op_name = elt_op_info(op)->name, *dtype_name = elt_dtype_info(dtype)->name;
    for (size_t i = 0; i < table->entry_count; i++) {
        const elt_table_entry *row = &table->entries[i];
        if (elt_same_name(row->op, op_name) && elt_same_name(row->dtype, dtype_name) &&
            elt_same_name(row->tier, elt_tier_name(tier)) &&
            elt_same_name(row->device, venue->name))
            return elt_is_shadowed(op) ? NULL : row;
    }
    return NULL;
}

static bool plan_serves(const elt_plan *plan, elt_tier tier) {
    for (const elt_band *band = plan->bands; elt_variant_serves(band->variant, tier); band++)
        if (band->last == SIZE_MAX)
            return true;
    return false;
}

/* A sweep's other combinations may be wrong, so they do not serve even if nothing else can. */
static bool plan_by_default(elt_device device, elt_op op, elt_dtype dtype, elt_tier tier,
                            elt_plan *plan) {
    return elt_default_plan_on(device, op, dtype, tier, plan) &&
           !elt_is_swept_rival(plan->bands[0].variant);
}

/* A tier with no row takes the accurate one's plan if it may, unless it has something faster. */
static bool plan_without_row(elt_device device, elt_op op, elt_dtype dtype, elt_tier tier,
                             const elt_plan *accurate, elt_plan *plan) {
    if (!accurate || !plan_serves(accurate, tier))
        return plan_by_default(device, op, dtype, tier, plan);
    if (tier != ELT_TIER_FAST || !plan_by_default(device, op, dtype, tier, plan) ||
        !(plan->bands[0].variant->def.flags & ELT_VARIANT_FAST))
        *plan = *accurate;
    return true;
}

typedef enum { NO_ROW, UNUSABLE_ROWS, USABLE_ROW } row_search;

static row_search plan_from_tables(const elt_venue *venue, elt_op op, elt_dtype dtype,
                                   elt_tier tier, elt_plan *plan) {
    row_search found = NO_ROW;
    for (const elt_layer *layer = layers.at; layer < layers.at + layers.count; layer++) {
        const elt_table_entry *row = find_row(&layer->table, venue, op, dtype, tier);
        if (!row)
            continue;
        if (!elt_plan_from_entry(venue->device, op, dtype, tier, row, plan).why) {
            plan->table = layer->path;
            return USABLE_ROW;
        }
        found = UNUSABLE_ROWS;
    }
    return found;
}

bool elt_has_unusable_row(const elt_venue *venue, elt_op op, elt_dtype dtype, elt_tier tier) {
    elt_plan plan;
    row_search found = plan_from_tables(venue, op, dtype, tier, &plan);
    if (found == NO_ROW)
        found = plan_from_tables(venue, op, dtype, ELT_TIER_ACCURATE, &plan);
    return found == UNUSABLE_ROWS;
}

bool elt_choose_plan(const elt_venue *venue, elt_op op, elt_dtype dtype, elt_tier tier,
                     elt_plan *plan) {
    const elt_device device = venue->device;
    const elt_variant *pin = pins[op][dtype][device];
    if (pin && elt_variant_serves(pin, tier)) {
        elt_pinned_plan(pin, plan);
        return true;
    }
    const row_search own = plan_from_tables(venue, op, dtype, tier, plan);
    if (own == USABLE_ROW)
        return true;
    elt_plan accurate;
    const bool may_borrow =
        own == NO_ROW && tier != ELT_TIER_ACCURATE &&
        plan_from_tables(venue, op, dtype, ELT_TIER_ACCURATE, &accurate) == USABLE_ROW;
    return plan_without_row(device, op, dtype, tier, may_borrow ? &accurate : NULL, plan);
}

/* Why the row cannot be used, or NULL if it can or is for another venue. */
static const char *row_fault(const elt_table *table, const elt_venue *venue,
                             const elt_table_entry *row) {
    elt_device device;
    if (!elt_target_device(row->device, &device))
        return venue->device == ELT_DEVICE_CPU
                   ? "its device must be cpu, or cuda: or offload: and a GPU's model"
                   : NULL;
    if (!elt_same_name(row->device, venue->name))
        return NULL;
    const elt_op op = elt_op_named(row->op);
    const elt_dtype dtype = elt_dtype_named(row->dtype);
    elt_tier tier;
    elt_plan plan;
    if (!op || !dtype)
        return op ? "the dtype is not registered" : "the op is not registered";
    if (!elt_tier_named(row->tier, &tier))
        return "there is no such tier";
    if (find_row(table, venue, op, dtype, tier) != row)
        return "an earlier row is for the same";
    return elt_table_plan_on(venue->device, op, dtype, tier, row, &plan) ? elt_last_error() : NULL;
}

static void note_row(const elt_layer *layer, const elt_table_entry *row, const char *why,
                     elt_notes *notes) {
    const bool is_alone = layers.count == 1;
    elt_fail(ELT_ERROR_TABLE, "passed over the row for %.80s on %.80s (%.80s)%s%s: %s", row->op,
             row->dtype, row->tier, is_alone ? "" : " in ", is_alone ? "" : layer->path, why);
    elt_note(notes, "%s", elt_last_error());
}

void elt_note_unused_rows(const elt_venue *venue, elt_op op, bool of_that_op, elt_notes *notes) {
    for (const elt_layer *layer = layers.at; layer < layers.at + layers.count; layer++) {
        for (size_t i = 0; i < layer->table.entry_count && !elt_notes_are_full(notes); i++) {
            const elt_table_entry *row = &layer->table.entries[i];
            if ((op && elt_same_name(row->op, elt_op_info(op)->name)) != of_that_op)
                continue;
            const char *why = row_fault(&layer->table, venue, row);
            if (why)
                note_row(layer, row, why, notes);
        }
    }
}
