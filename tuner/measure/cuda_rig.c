/* Times CUDA variants in graphs, on arrays that are never in the GPU's L2 cache. */
#include <stdlib.h>
#include <string.h>

#include "cells/arrays.h"
#include "measure/sampling.h"
#include "support/memory.h"
#include "tuner/measure/device.h"
#include "tuner/measure/gpu.h"
#include "tuner/measure/isolate.h"
#include "tuner/measure/rig.h"

#define SAMPLE_NS 100e3 /* events resolve about half a microsecond */
enum {
    PATTERN_LENGTH = 1 << 14, /* the inputs repeat after this many elements */
    ROTATION_L2S = 4,
    LARGEST_L2S = 16,
    ALIGNED_ELEMENTS = 256
};

static bench_arrays pattern;
static random_source shuffler;

/* Each launch takes the next stretch of these. */
static struct {
    elt_arrays x;
    size_t capacity, next;
} arrays;

static void check(elt_status status, const elt_variant *culprit) {
    if (elt_cuda_checked(status) != ELT_OK)
        isolation_fail(culprit, "%s", elt_last_error());
}

static char *new_array(size_t element_bytes, const void *contents) {
    const size_t bytes = arrays.capacity * element_bytes;
    void *memory;
    check(elt_cuda()->allocate(bytes, &memory), NULL);
    size_t filled = PATTERN_LENGTH * element_bytes;
    if (contents)
        check(elt_cuda()->copy(memory, contents, filled), NULL);
    for (; contents && filled < bytes; filled *= 2)
        check(elt_cuda()->copy((char *)memory + filled, memory,
                               filled < bytes - filled ? filled : bytes - filled),
              NULL);
    return memory;
}

static void provide_arrays(const trial *t) {
    const elt_variant_def *def = &t->variant->def;
    if (pattern.op == def->op && pattern.dtype == def->dtype && arrays.capacity >= t->n)
        return;
    enter_chosen_gpu();
    if (arrays_prepare(&pattern, def->op, def->dtype, PATTERN_LENGTH) != ELT_OK)
        isolation_fail(NULL, "%s", elt_last_error());
    for (int i = 0; i < ELT_MAX_INPUTS; i++)
        elt_cuda()->release((void *)arrays.x.in[i]);
    for (int i = 0; i < ELT_MAX_OUTPUTS; i++)
        elt_cuda()->release(arrays.x.out[i]);

    const size_t past_l2 =
        ROTATION_L2S * chosen_gpu()->l2_bytes / arrays_element_bytes(def->op, def->dtype);
    arrays.capacity = PATTERN_LENGTH + (t->n > past_l2 ? t->n : past_l2);
    arrays.next = 0;
    arrays.x = (elt_arrays){.params = pattern.x.params};
    for (uint32_t i = 0; i < pattern.signature.inputs; i++)
        arrays.x.in[i] = new_array(pattern.signature.in_bytes[i], pattern.x.in[i]);
    for (uint32_t i = 0; i < pattern.signature.outputs; i++)
        arrays.x.out[i] = new_array(pattern.signature.out_bytes[i], NULL);
}

static elt_status launch_at(const elt_variant *v, size_t first, size_t n, void *stream) {
    const elt_arrays x = elt_arrays_from(&pattern.signature, &arrays.x, first);
    elt_call call = elt_call_on(v->def.op, &pattern.signature, n, &x);
    call.device = ELT_DEVICE_CUDA;
    call.device_index = chosen_device().index;
    call.stream = stream;
    return elt_launch_variant(v, &call, x.params);
}

static elt_status launch_repeatedly(void *state, void *stream) {
    const trial *t = state;
    elt_status status = ELT_OK;
    for (size_t i = 0; i < t->iterations && status == ELT_OK; i++) {
        if (arrays.next + t->n > arrays.capacity)
            arrays.next = 0;
        status = launch_at(t->variant, arrays.next, t->n, stream);
        arrays.next += (t->n + ALIGNED_ELEMENTS - 1) / ALIGNED_ELEMENTS * ALIGNED_ELEMENTS;
    }
    return status;
}

static double time_trial(void *state, size_t iterations) {
    trial t = *(const trial *)state;
    double ns = 0;
    t.iterations = iterations;
    isolation_watch(t.variant);
    check(elt_cuda()->time(launch_repeatedly, &t, &ns), t.variant);
    isolation_watch(NULL);
    return ns;
}

static void sample(trial *trials, size_t count, size_t rounds, double *ns) {
    shim_job *jobs = allocate(count, sizeof *jobs);
    bool complete = true;
    for (size_t i = 0; i < count; i++)
        provide_arrays(&trials[i]);
    for (size_t i = 0; i < count; i++) {
        jobs[i] = (shim_job){
            .run_timed = time_trial, .state = &trials[i], .iterations = trials[i].iterations};
        complete &= jobs[i].iterations > 0 || sampling_calibrate(&jobs[i], 1, SAMPLE_NS);
        trials[i].iterations = jobs[i].iterations;
    }
    if (!complete || !sampling_interleave(jobs, count, rounds, &shuffler, ns))
        isolation_fail(NULL, SHIM_FAILURE);
    free(jobs);
}

/* The inputs repeat, so the results must too. This compares the first and the last repetition. */
static bool output_agrees(const trial *t, uint32_t output) {
    const size_t length = t->n < PATTERN_LENGTH ? t->n : PATTERN_LENGTH,
                 bytes = length * pattern.signature.out_bytes[output];
    char *const out = arrays.x.out[output], *const spots[] = {out,
                                                              out + (t->n / length - 1) * bytes};
    unsigned char *expected = allocate(bytes, 1), *found = pattern.x.out[output];
    isolation_watch(t->variant);
    check(launch_at(t->variant, 0, length, NULL), t->variant);
    check(elt_cuda()->copy(expected, out, bytes), t->variant);
    for (size_t i = 0; i < bytes; i++)
        found[i] = ~expected[i]; /* so that a kernel that writes nothing is caught */
    for (int s = 0; s < 2; s++)
        check(elt_cuda()->copy(spots[s], found, bytes), NULL);

    check(launch_at(t->variant, 0, t->n, NULL), t->variant);
    bool agrees = true;
    for (int s = 0; s < 2; s++) {
        check(elt_cuda()->copy(found, spots[s], bytes), t->variant);
        agrees &= memcmp(found, expected, bytes) == 0;
    }
    isolation_watch(NULL);
    free(expected);
    return agrees;
}

static bool agrees_with_short_calls(const trial *t) {
    provide_arrays(t);
    return output_agrees(t, 0) && (pattern.signature.outputs < 2 || output_agrees(t, 1));
}

static elt_status copy_floats(size_t n, const void *a, const void *b, void *out, const void *params,
                              const elt_context *context) {
    (void)b, (void)params;
    return elt_cuda()->queue_copy(out, a, n * sizeof(float), context->call->stream);
}

static const elt_variant device_copy = {
    .def = {.op = ELT_OP_CONJ, .dtype = ELT_F32, .name = "memcpy", .kernel = copy_floats}};

rig cuda_rig(size_t largest_bytes) {
    const elt_gpu *gpu = chosen_gpu();
    const size_t past_l2 = LARGEST_L2S * gpu->l2_bytes, affordable = gpu->memory_bytes / 4;
    rig r = offload_rig(largest_bytes          ? largest_bytes
                        : past_l2 < affordable ? past_l2
                                               : affordable);
    r.copy = &device_copy;
    r.sample = sample;
    r.agrees_with_short_calls = agrees_with_short_calls;
    return r;
}
