#include "runtime/dispatch/dispatch.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/error.h"
#include "runtime/base/lock.h"
#include "runtime/registry/rules.h"

elt_target elt_cpu;

elt_target *elt_target_for(elt_device device, const char *model) {
    elt_venue venue = {.device = device};
    elt_target_name(device, model, venue.name);
    elt_target *cpu = &elt_cpu, **link = &cpu;
    while (model && *link && strcmp((*link)->venue.name, venue.name) != 0)
        link = &(*link)->next;
    if (!*link && (*link = calloc(1, sizeof **link)))
        (*link)->venue = venue;
    else if (!model)
        elt_cpu.venue = venue;
    return *link;
}

/* The final band fills all that are left, so a reader never meets an empty one. */
static void publish(const elt_plan *plan, elt_live_band *live) {
    const elt_band *band = plan->bands;
    for (int i = 0; i < ELT_MAX_BANDS; i++) {
        atomic_store_explicit(&live[i].variant, band->variant, memory_order_release);
        atomic_store_explicit(&live[i].threads, band->threads, memory_order_relaxed);
        atomic_store_explicit(&live[i].last, band->last, memory_order_relaxed);
        band += band->last != SIZE_MAX;
    }
}

static void plan_cell(elt_target *target, elt_op op, elt_dtype dtype) {
    for (elt_tier tier = ELT_TIER_ACCURATE; (int)tier < ELT_TIER_COUNT; tier++) {
        elt_plan plan;
        if (!elt_choose_plan(&target->venue, op, dtype, tier, &plan))
            plan.bands[0] = (elt_band){.last = SIZE_MAX};
        publish(&plan, target->cells[op][dtype].plans[tier]);
    }
}

static void describe_cell(elt_cell *cell, elt_op op, elt_dtype dtype) {
    const elt_signature s = cell->signature = elt_signature_of(op, dtype);
    cell->is_simple = s.outputs == 1 && s.inputs <= 2 && (s.inputs < 1 || s.in[0] == dtype) &&
                      (s.inputs < 2 || s.in[1] == dtype);
    cell->in_alignment = (uint8_t)elt_dtype_info(dtype)->alignment;
    cell->out_alignment = (uint8_t)elt_dtype_info(s.out[0])->alignment;
    cell->default_params = elt_kernel_params(op, dtype, NULL, &cell->rounded_defaults);
}

elt_cell *elt_plan_new_cell(elt_target *target, elt_op op, elt_dtype dtype) {
    elt_cell *cell = &target->cells[op][dtype];
    elt_lock();
    if (!cell->is_planned) {
        describe_cell(cell, op, dtype);
        plan_cell(target, op, dtype);
        target->has_plans[op] = true;
        cell->is_planned = true;
    }
    elt_unlock();
    return cell;
}

elt_status elt_find_band(elt_target *target, elt_op op, elt_dtype dtype, elt_tier tier, size_t n,
                         elt_band *band) {
    const elt_live_band *live = elt_live_band_for(elt_planned_cell(target, op, dtype), tier, n);
    *band = (elt_band){.variant = live->variant, .threads = live->threads};
    if (band->variant)
        return ELT_OK;
    elt_plan unchecked;
    if (elt_default_plan_on(target->venue.device, op, dtype, tier, &unchecked))
        return elt_fail(ELT_ERROR_UNSUPPORTED,
                        "%s on %s has only a sweep's unchecked combinations in the %s tier, as no "
                        "table was tuned for this very code: run 'elemtune tune', or give the "
                        "sweep a DEFAULT",
                        elt_op_info(op)->name, elt_dtype_info(dtype)->name, elt_tier_name(tier));
    return elt_fail(ELT_ERROR_UNSUPPORTED, "%s on %s has no %s variant that runs on this %s",
                    elt_op_info(op)->name, elt_dtype_info(dtype)->name, elt_tier_name(tier),
                    target->venue.device == ELT_DEVICE_CUDA ? "GPU" : "CPU");
}

void elt_replan(void) {
    for (elt_target *target = &elt_cpu; target; target = target->next)
        for (elt_op op = 1; op < elt_op_end(); op++)
            for (elt_dtype dtype = 1; target->has_plans[op] && dtype < elt_dtype_end(); dtype++)
                if (target->cells[op][dtype].is_planned)
                    plan_cell(target, op, dtype);
}

void elt_note_rows(elt_op first, elt_notes *notes) {
    for (const elt_target *target = &elt_cpu; target; target = target->next)
        elt_note_unused_rows(&target->venue, first, true, notes);
    for (const elt_target *target = &elt_cpu; target; target = target->next)
        elt_note_unused_rows(&target->venue, first, false, notes);
}
