#include "runtime/api/choice.h"

#include "runtime/base/threads.h"
#include "runtime/gpu/gpu.h"
#include "runtime/registry/rules.h"

static elt_status look_up(const elt_call *call, elt_dtype dtype, elt_choice *c, int32_t *threads) {
    elt_band band;
    const elt_status status = elt_find_band(c->target, call->op, dtype, c->tier, c->n, &band);
    c->job.variant = band.variant;
    *threads = band.threads;
    return status;
}

elt_status elt_choose_on_cpu(const elt_call *call, elt_dtype dtype, elt_layout *layout,
                             elt_tier tier, elt_choice *c) {
    const elt_signature *kernel = &elt_planned_cell(&elt_cpu, call->op, dtype)->signature;
    c->target = &elt_cpu;
    c->tier = tier;
    c->n = call->n;
    int32_t threads;
    elt_status status = look_up(call, dtype, c, &threads);
    c->threads = status ? 1 : elt_allowed_threads(threads, call->threads);
    if (elt_is_reduction(call->op)) /* which is not cut into tiles */
        return status;
    /* The kernel only ever sees a tile, and the variant for that length may need other tiles. */
    for (const elt_variant *planned = NULL; status == ELT_OK && planned != c->job.variant;) {
        planned = c->job.variant;
        elt_plan_job(&c->job, kernel, layout);
        if ((size_t)c->job.walk.tiling.area < c->n) {
            c->n = (size_t)c->job.walk.tiling.area;
            status = look_up(call, dtype, c, &threads);
        }
    }
    return status;
}

static elt_status choose_on_gpu(const elt_call *call, elt_dtype dtype, elt_choice *c) {
    c->threads = 1;
    c->tier = call->tier;
    c->n = call->n;
    const elt_status status = elt_open_gpu(call->device, call->device_index, &c->target);
    return status ? status : look_up(call, dtype, c, &(int32_t){0});
}

/* The CPU gives the same bits, so it serves wherever the GPU cannot. */
static __attribute__((noinline)) elt_status choose_either(const elt_call *call, elt_dtype dtype,
                                                          elt_layout *layout, elt_choice *c) {
    const elt_status status = elt_choose_on_cpu(call, dtype, layout, ELT_TIER_REPRODUCIBLE, c);
    elt_choice gpu;
    if (status == ELT_OK && elt_may_offload() && !elt_gpus_are_lost() &&
        elt_job_is_direct(&c->job) && choose_on_gpu(call, dtype, &gpu) == ELT_OK &&
        elt_variant_offloads(gpu.job.variant) && elt_same_bits(gpu.job.variant, c->job.variant))
        *c = gpu;
    return status;
}

elt_status elt_choose(const elt_call *call, elt_dtype dtype, elt_layout *layout,
                      elt_choice *choice) {
    if (call->device == ELT_DEVICE_CPU || elt_is_reduction(call->op))
        return elt_choose_on_cpu(call, dtype, layout, call->tier, choice);
    if (call->device == ELT_DEVICE_CUDA)
        return choose_on_gpu(call, dtype, choice);
    return choose_either(call, dtype, layout, choice);
}
