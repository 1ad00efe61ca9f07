/* Times CUDA variants in graphs, on arrays that are never in the GPU's L2 cache. */
#include <string.h>

#include "cells/arrays.h"
#include "support/list.h"
#include "support/memory.h"
#include "tuner/backends/backend.h"
#include "tuner/backends/device.h"

#define SAMPLE_NS 100e3 /* events resolve about half a microsecond */
enum {
    PATTERN_LENGTH = 1 << 14, /* the inputs repeat after this many elements */
    ROTATION_L2S = 4,
    LARGEST_L2S = 16,
    ALIGNED_ELEMENTS = 256
};

static bench_arrays pattern;

/* Each launch takes the next stretch of these. */
static struct {
    elt_arrays x;
    size_t capacity, next;
} arrays;

static char *new_array(size_t element_bytes, const void *contents) {
    const size_t bytes = arrays.capacity * element_bytes;
    void *memory;
    require_cuda(elt_cuda()->allocate(bytes, &memory), NULL);
    size_t filled = PATTERN_LENGTH * element_bytes;
    if (contents)
        require_cuda(elt_cuda()->copy(memory, contents, filled), NULL);
    for (; contents && filled < bytes; filled *= 2)
        require_cuda(elt_cuda()->copy((char *)memory + filled, memory,
                                      filled < bytes - filled ? filled : bytes - filled),
                     NULL);
    return memory;
}

static void provide_arrays(const elt_variant *v, size_t n) {
    const elt_variant_def *def = &v->def;
    if (pattern.op == def->op && pattern.dtype == def->dtype && arrays.capacity >= n)
        return;
    enter_chosen_gpu();
    require_ok(arrays_prepare(&pattern, def->op, def->dtype, PATTERN_LENGTH));
    for (int i = 0; i < ELT_MAX_INPUTS; i++)
        elt_cuda()->release((void *)arrays.x.in[i]);
    for (int i = 0; i < ELT_MAX_OUTPUTS; i++)
        elt_cuda()->release(arrays.x.out[i]);

    const size_t past_l2 =
        ROTATION_L2S * chosen_gpu()->l2_bytes / arrays_element_bytes(def->op, def->dtype);
    arrays.capacity = PATTERN_LENGTH + (n > past_l2 ? n : past_l2);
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
    const size_t n = trial_length(t);
    elt_status status = ELT_OK;
    for (size_t i = 0; i < t->iterations && status == ELT_OK; i++) {
        if (arrays.next + n > arrays.capacity)
            arrays.next = 0;
        status = launch_at(t->candidate, arrays.next, n, stream);
        arrays.next += (n + ALIGNED_ELEMENTS - 1) / ALIGNED_ELEMENTS * ALIGNED_ELEMENTS;
    }
    return status;
}

static double run_timed(const trial *t, size_t calls) {
    trial launches = *t;
    double ns = 0;
    launches.iterations = calls;
    require_cuda(elt_cuda()->time(launch_repeatedly, &launches, &ns), t->candidate);
    return ns;
}

static void sample(trial *trials, size_t count, size_t rounds, double *ns) {
    FOR_EACH (trial, t, trials, count) {
        provide_arrays(t->candidate, trial_length(t));
        t->guessed_ns = 0; /* a launch's fixed cost makes a guess from shorter arrays too high */
    }
    sample_trials(&(runner){SAMPLE_NS, .run_timed = run_timed}, trials, count, rounds, ns);
}

/* The inputs repeat, so the results must too. This compares the first and the last repetition. */
static bool output_agrees(const elt_variant *v, size_t n, uint32_t output) {
    const size_t length = n < PATTERN_LENGTH ? n : PATTERN_LENGTH,
                 bytes = length * pattern.signature.out_bytes[output];
    char *const out = arrays.x.out[output], *const spots[] = {out, out + (n / length - 1) * bytes};
    SCOPED unsigned char *expected = allocate(bytes, 1);
    unsigned char *found = pattern.x.out[output];
    isolation_watch(v);
    require_cuda(launch_at(v, 0, length, NULL), v);
    require_cuda(elt_cuda()->copy(expected, out, bytes), v);
    for (size_t i = 0; i < bytes; i++)
        found[i] = ~expected[i]; /* so that a kernel that writes nothing is caught */
    for (int s = 0; s < 2; s++)
        require_cuda(elt_cuda()->copy(spots[s], found, bytes), NULL);

    require_cuda(launch_at(v, 0, n, NULL), v);
    bool agrees = true;
    for (int s = 0; s < 2; s++) {
        require_cuda(elt_cuda()->copy(found, spots[s], bytes), v);
        agrees &= memcmp(found, expected, bytes) == 0;
    }
    isolation_watch(NULL);
    return agrees;
}

static bool agrees_with_short_calls(const elt_variant *v, size_t n) {
    provide_arrays(v, n);
    return output_agrees(v, n, 0) && (pattern.signature.outputs < 2 || output_agrees(v, n, 1));
}

static elt_status copy_floats(size_t n, const void *a, const void *b, void *out, const void *params,
                              const elt_context *context) {
    (void)b, (void)params;
    return elt_cuda()->queue_copy(out, a, n * sizeof(float), context->call->stream);
}

static const elt_variant device_copy = {
    .def = {.op = ELT_OP_CONJ, .dtype = ELT_F32, .name = "memcpy", .kernel = copy_floats}};

/* An offloading variant takes host arrays and waits for its result, so it races the CPU's variants
 * as one of them. */
backend offload_backend(size_t largest_bytes) {
    static const int32_t no_threads[] = {0};
    backend b = cpu_backend(largest_bytes);
    b.kind = chosen_device().kind;
    b.device = chosen_target_name();
    b.thread_counts = no_threads;
    b.runner = &run_on_chosen_device;
    return b;
}

backend cuda_backend(size_t largest_bytes) {
    const elt_gpu *gpu = chosen_gpu();
    const size_t past_l2 = LARGEST_L2S * gpu->l2_bytes, affordable = gpu->memory_bytes / 4;
    backend b = offload_backend(largest_bytes          ? largest_bytes
                                : past_l2 < affordable ? past_l2
                                                       : affordable);
    b.copy = &device_copy;
    b.sample = sample;
    b.agrees_with_short_calls = agrees_with_short_calls;
    return b;
}
