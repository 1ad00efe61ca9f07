#include "tuner/backends/gpu_copies.h"

#include <pthread.h>
#include <string.h>

#include "runtime/arrays/cast.h"
#include "runtime/gpu/module.h"
#include "runtime/registry/signature.h"
#include "tuner/backends/backend.h"
#include "tuner/backends/device.h"
#include "verify/fence.h"
#include "verify/samples.h"

enum {
    GUARD = 256,
    SLOT_BYTES = MAX_EVERY_SAMPLE * ELT_MAX_ELEMENT_BYTES + 3 * GUARD,
    SLOTS = ELT_MAX_INPUTS + ELT_MAX_OUTPUTS
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *slots;                      /* on the GPU */
static unsigned char staged[SLOT_BYTES]; /* one array and its guards, on their way */

static char *send(uint32_t slot, const void *array, size_t bytes) {
    char *copy = slots + (size_t)slot * SLOT_BYTES + GUARD + (uintptr_t)array % GUARD;
    memset(staged, UNWRITTEN, bytes + 2 * (size_t)GUARD);
    memcpy(staged + GUARD, array, bytes);
    require_cuda(elt_cuda()->copy(copy - GUARD, staged, bytes + 2 * (size_t)GUARD), NULL);
    return copy;
}

static void fetch(const elt_variant *v, const char *copy, void *array, size_t bytes) {
    require_cuda(elt_cuda()->copy(staged, copy - GUARD, bytes + 2 * (size_t)GUARD), v);
    if (!is_unwritten(staged, GUARD) || !is_unwritten(staged + GUARD + bytes, GUARD))
        blame_variant(v, "it wrote outside its output");
    memcpy(array, staged + GUARD, bytes);
}

void run_on_copies(const elt_variant *v, int32_t device_index, size_t n, const elt_arrays *x) {
    const elt_signature s = elt_signature_of(v->def.op, v->def.dtype);
    pthread_mutex_lock(&lock);
    if (!slots)
        require_cuda(elt_cuda()->allocate((size_t)SLOTS * SLOT_BYTES, (void **)&slots), NULL);
    elt_arrays copies = {.params = x->params};
    for (uint32_t k = 0; k < s.outputs; k++)
        copies.out[k] = send(k, x->out[k], n * s.out_bytes[k]);
    for (uint32_t i = 0; i < s.inputs; i++)
        copies.in[i] = x->in[i] == x->out[0] ? copies.out[0]
                       : x->in[i] == x->out[1]
                           ? copies.out[1]
                           : send(ELT_MAX_OUTPUTS + i, x->in[i], n * s.in_bytes[i]);

    elt_call call = elt_call_on(v->def.op, &s, n, &copies);
    call.device = ELT_DEVICE_CUDA;
    call.device_index = device_index;
    require_cuda(elt_launch_variant(v, &call, x->params), v);
    for (uint32_t k = 0; k < s.outputs; k++)
        fetch(v, copies.out[k], x->out[k], n * s.out_bytes[k]);
    pthread_mutex_unlock(&lock);
}
