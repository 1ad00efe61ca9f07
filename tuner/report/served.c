#include "tuner/report/served.h"

#include <strings.h>

#include "runtime/base/settings.h"
#include "runtime/registry/rules.h"
#include "tuner/search/bands.h"

typedef struct {
    size_t count;
    elt_table_band at[ELT_MAX_BANDS];
} defaults;

/* Release 0.2.0 recorded one variant, that for arrays in cache. */
static defaults measured_defaults(const json_t *measured) {
    const json_t *bands = json_object_get(measured, "untuned");
    defaults found = {0};
    for (size_t i = 0; i < json_array_size(bands) && i < ELT_MAX_BANDS; i++) {
        const double from = json_number_value(json_array_get(json_array_get(bands, i), 0));
        const char *name = json_string_value(json_array_get(json_array_get(bands, i), 1));
        if (!name || from > 0x1p53 || (i ? from < (double)found.at[i - 1].from + 1 : from != 0))
            return (defaults){0};
        found.at[found.count++] = (elt_table_band){.from = (size_t)from, .variant = name};
    }
    const char *only = json_string_value(json_object_get(measured, ELT_DEFAULT_VARIANT));
    return found.count == 0 && only ? (defaults){1, {{.variant = only}}} : found;
}

static defaults defaults_of(const elt_plan *untuned) {
    const elt_plan plan = plan_keeping(untuned);
    defaults found = {.count = band_count(&plan)};
    for (size_t i = 0; i < found.count; i++)
        found.at[i] = (elt_table_band){.from = band_from(&plan, i),
                                       .variant = plan.bands[i].variant->def.name};
    return found;
}

static void ask_the_runtime(const elt_table_entry *entry, served_bands *served, defaults *untuned) {
    const elt_op op = elt_op_named(entry->op);
    const elt_dtype dtype = elt_dtype_named(entry->dtype);
    elt_tier tier;
    elt_device device;
    elt_plan plan;
    const bool has_tier = elt_tier_named(entry->tier, &tier);
    if (!has_tier || !elt_target_device(entry->device, &device)) {
        served->culprit = has_tier ? "its device" : "its tier";
        served->fault = "does not exist";
        return;
    }
    if (!op || !dtype)
        return;
    if (untuned->count == 0 && elt_default_plan_on(device, op, dtype, tier, &plan))
        *untuned = defaults_of(&plan);
    const elt_entry_fault fault = elt_plan_from_entry(device, op, dtype, tier, entry, &plan);
    if (fault.why && elt_variant_named(op, dtype, fault.variant)) { /* not for want of a --plugin */
        served->culprit = fault.variant;
        served->fault = fault.why;
    }
}

/* Each of the default's bands but the first adds at most one, so there is room. */
static void append_defaults(served_bands *served, const defaults *untuned, elt_table_band band,
                            size_t end) {
    const size_t from = band.from;
    for (size_t i = 0; i < untuned->count && untuned->at[i].from < end; i++) {
        if (i + 1 < untuned->count && untuned->at[i + 1].from <= from)
            continue;
        band.from = untuned->at[i].from > from ? untuned->at[i].from : from;
        band.variant = untuned->at[i].variant;
        served->at[served->count++] = band;
    }
}

served_bands served_bands_of(const elt_table *table, const elt_table_entry *entry,
                             const json_t *measured) {
    served_bands served = {.keeps_default = true};
    defaults untuned = measured_defaults(measured);
    if (elt_table_matches(table, &elt_get_settings()->fingerprint) == ELT_OK)
        ask_the_runtime(entry, &served, &untuned);
    const elt_table_band *end = entry->bands + entry->band_count;
    for (const elt_table_band *band = entry->bands; band < end; band++) {
        const bool is_default = strcasecmp(band->variant, ELT_DEFAULT_VARIANT) == 0;
        served.keeps_default &= is_default;
        if (is_default && untuned.count > 0)
            append_defaults(&served, &untuned, *band, band + 1 < end ? band[1].from : SIZE_MAX);
        else
            served.at[served.count++] = *band;
    }
    return served;
}
