#include "runtime/dispatch/plan.h"

#include "runtime/base/error.h"
#include "runtime/base/names.h"
#include "runtime/base/settings.h"
#include "runtime/registry/code.h"
#include "runtime/registry/rules.h"

/* With no measurement to go by, threads start where the quickest kernel outlasts a cold wake-up. */
#define THREADS_FROM_BYTES ((size_t)4 << 20)

/* Starts a band at `from` elements, if there is room for one. */
static void append_band(elt_plan *plan, size_t from, elt_band band) {
    elt_band *last = plan->bands;
    band.last = SIZE_MAX;
    if (from == 0) {
        *last = band;
        return;
    }
    while (last->last != SIZE_MAX)
        last++;
    if (last + 1 == plan->bands + ELT_MAX_BANDS)
        return;
    last->last = from - 1;
    last[1] = band;
}

static bool is_usable(const elt_variant *v, elt_device device, elt_tier tier) {
    return elt_variant_runs_on(v, device) && elt_variant_serves(v, tier);
}

/* Whether `later` takes the default from `earlier`. */
static bool outranks(const elt_variant *later, const elt_variant *earlier) {
    const bool later_is_rival = later->def.flags & ELT_VARIANT_RIVAL;
    if (later_is_rival != (bool)(earlier->def.flags & ELT_VARIANT_RIVAL))
        return !later_is_rival;
    if (elt_is_swept(later) != elt_is_swept(earlier)) /* its default is first, and the rest last */
        return elt_is_swept(later) != later_is_rival;
    if (later->inherited != earlier->inherited)
        return earlier->inherited;
    if (later->plugin != earlier->plugin)
        return later->plugin < earlier->plugin;
    return later->def.isa >= earlier->def.isa;
}

/* The default for outputs of `bytes` bytes among the variants that give `leader`'s bits. Lowers
 * `next` to the size at which the answer may change. */
static const elt_variant *default_at(const elt_variant *leader, elt_device device, elt_tier tier,
                                     size_t bytes, size_t *next) {
    const elt_variant *best = NULL;
    ELT_FOR_EACH_VARIANT(v, leader->def.op, leader->def.dtype) {
        if (v->def.isa != leader->def.isa || !elt_same_bits(v, leader) || elt_is_swept_rival(v) ||
            !is_usable(v, device, tier))
            continue;
        if (v->def.default_from > bytes)
            *next = v->def.default_from < *next ? v->def.default_from : *next;
        else if (!best || outranks(v, best))
            best = v;
    }
    return best ? best : leader;
}

bool elt_default_plan_on(elt_device device, elt_op op, elt_dtype dtype, elt_tier tier,
                         elt_plan *plan) {
    const elt_variant *leader = NULL;
    ELT_FOR_EACH_VARIANT(v, op, dtype) {
        if ((!leader || outranks(v, leader)) && is_usable(v, device, tier))
            leader = v;
    }
    if (!leader)
        return false;

    *plan = (elt_plan){.source = ELT_FROM_DEFAULT};
    const size_t element = elt_output_bytes(leader);
    elt_band previous = {0};
    for (size_t bytes = 0, next; bytes != SIZE_MAX; bytes = next) {
        next = bytes >= THREADS_FROM_BYTES ? SIZE_MAX : THREADS_FROM_BYTES;
        const bool threaded = bytes >= THREADS_FROM_BYTES && device == ELT_DEVICE_CPU;
        const elt_band band = {.variant = default_at(leader, device, tier, bytes, &next),
                               .threads = threaded ? ELT_MAX_THREADS : 1};
        if (band.variant != previous.variant || band.threads != previous.threads)
            append_band(plan, bytes / element, band);
        previous = band;
    }
    return true;
}

void elt_pinned_plan(const elt_variant *variant, elt_plan *plan) {
    *plan = (elt_plan){.source = ELT_FROM_PIN};
    append_band(plan, 0, (elt_band){.variant = variant, .threads = 1});
    append_band(plan, THREADS_FROM_BYTES / elt_output_bytes(variant),
                (elt_band){.variant = variant, .threads = ELT_MAX_THREADS});
}

static const char *band_fault(const elt_variant *v, elt_device device, elt_tier tier,
                              const elt_variant *first) {
    if (!v)
        return "is not registered";
    if (!elt_variant_runs_on(v, device))
        return "cannot run here";
    if (!elt_variant_serves(v, tier))
        return "does not serve this tier, or was replaced";
    return !first || elt_same_bits(v, first) ? NULL : "gives other bits than the first band";
}

/* A sum of distinct hashes, so that bands may be moved or divided. */
uint64_t elt_plan_code(const elt_plan *plan) {
    uint64_t sum = 0;
    for (const elt_band *band = plan->bands;; band++) {
        const uint64_t code = elt_variant_code(band->variant);
        const elt_band *first = plan->bands;
        while (elt_variant_code(first->variant) != code)
            first++;
        sum += first == band ? code : 0;
        if (band->last == SIZE_MAX)
            return sum;
    }
}

#define TUNE_AGAIN "; run 'elemtune tune' with its --plugin"

static elt_entry_fault code_fault(const elt_plan *plan, uint64_t checked) {
    const uint64_t code = elt_plan_code(plan);
    if (code == 0 || code == checked)
        return (elt_entry_fault){NULL, NULL};
    const elt_band *band = plan->bands;
    while (elt_variant_code(band->variant) == 0)
        band++;
    const char *why = checked
                          ? "has changed since the tuner checked it" TUNE_AGAIN
                          : "runs a plugin's code, and the row records no check of it" TUNE_AGAIN;
    if (elt_variant_is_in_program(band->variant))
        why = "is compiled into the program, where the tuner cannot have checked it; link the "
              "shared object that was tuned, or pin the variant";
    return (elt_entry_fault){band->variant->def.name, why};
}

/* Appends the default's variants for the lengths of a table's band, up to `end`. */
static void append_defaults(elt_plan *plan, const elt_plan *untuned, const elt_table_band *row,
                            size_t end) {
    const elt_variant *previous = NULL;
    for (size_t from = row->from; from < end;) {
        const elt_band *band = elt_band_for(untuned, from);
        if (band->variant != previous)
            append_band(plan, from, (elt_band){.variant = band->variant, .threads = row->threads});
        previous = band->variant;
        from = band->last + (band->last != SIZE_MAX);
    }
}

elt_entry_fault elt_plan_from_entry(elt_device device, elt_op op, elt_dtype dtype, elt_tier tier,
                                    const elt_table_entry *entry, elt_plan *plan) {
    *plan = (elt_plan){.source = ELT_FROM_TABLE, .keeps_default = true};
    const elt_table_band *end = entry->bands + entry->band_count;
    for (const elt_table_band *row = entry->bands; row < end; row++) {
        const elt_band band = {
            .variant = elt_variant_named(op, dtype, row->variant),
            .runner_up = row->runner_up ? elt_variant_named(op, dtype, row->runner_up) : NULL,
            .threads = row->threads,
            .margin_permille = row->margin_permille};
        elt_plan untuned;
        const bool is_default = !band.variant && elt_same_name(row->variant, ELT_DEFAULT_VARIANT) &&
                                elt_default_plan_on(device, op, dtype, tier, &untuned);
        const char *fault = band_fault(is_default ? untuned.bands[0].variant : band.variant, device,
                                       tier, plan->bands[0].variant);
        if (fault)
            return (elt_entry_fault){row->variant, fault};
        plan->keeps_default &= is_default;
        if (is_default)
            append_defaults(plan, &untuned, row, row + 1 < end ? row[1].from : SIZE_MAX);
        else
            append_band(plan, row->from, band);
    }
    return code_fault(plan, entry->code);
}

elt_status elt_table_plan_on(elt_device device, elt_op op, elt_dtype dtype, elt_tier tier,
                             const elt_table_entry *entry, elt_plan *plan) {
    const elt_entry_fault fault = elt_plan_from_entry(device, op, dtype, tier, entry, plan);
    return fault.why ? elt_fail(ELT_ERROR_TABLE, "the variant '%.80s' %s", fault.variant, fault.why)
                     : ELT_OK;
}
