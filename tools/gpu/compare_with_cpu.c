/* Usage: compare_with_cpu SAMPLES [OP...]
 *
 * Calls every cell on GPU 0, in many layouts, and compares the bits with those of the CPU's
 * reproducible tier, NaN payloads aside. A dense call takes the special values and SAMPLES others;
 * or from 4096 SAMPLES up, every input of a 16-bit op that has one. Each array is an allocation of
 * its own, which ends where it ends, so that a sanitizer sees any overrun. */
#include <string.h>

#include "elemtune/dlpack.h"
#include "runtime/arrays/dlpack_types.h"
#include "runtime/gpu/gpu.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "support/messages.h"
#include "verify/fence.h"
#include "verify/samples.h"

#define VECTOR "cuda-vector-b128-x2"
#define GRIDSTRIDE "cuda-gridstride-b128-x4"

enum { THOROUGH = 4096, RANK = 3, ALL = 0 /* as a length: every sample */ };

/* Each input in turn is the odd one. Strides and the offset are in elements. */
typedef struct {
    const char *name, *variant;
    int64_t shape[RANK], strides[RANK], odd_strides[RANK], offset;
    elt_dtype odd_dtype, output_dtype; /* if not the cell's */
} layout;

/* clang-format off */
static const layout layouts[] = {
    {"dense",            VECTOR,     {1, 1, ALL}, {0, 0, 1},     {0, 0, 1},     0, 0,      0},
    {"dense",            GRIDSTRIDE, {1, 1, ALL}, {0, 0, 1},     {0, 0, 1},     0, 0,      0},
    {"head and tail",    VECTOR,     {1, 1, 77},  {0, 0, 1},     {0, 0, 1},     1, 0,      0},
    {"scalar",           VECTOR,     {1, 1, 77},  {0, 0, 1},     {0, 0, 0},     1, 0,      0},
    {"broadcast row",    VECTOR,     {1, 3, 48},  {0, 48, 1},    {0, 0, 1},     0, 0,      0},
    {"broadcast column", VECTOR,     {1, 3, 48},  {0, 48, 1},    {0, 1, 0},     0, 0,      0},
    {"sliced",           VECTOR,     {3, 5, 16},  {176, 32, 1},  {-96, 16, 1},  0, 0,      0},
    {"misaligned rows",  VECTOR,     {1, 3, 16},  {0, 16, 1},    {0, 17, 1},    0, 0,      0},
    {"strided",          VECTOR,     {2, 3, 7},   {45, 15, 2},   {1, 2, -6},    0, 0,      0},
    {"integer input",    VECTOR,     {1, 1, 40},  {0, 0, 1},     {0, 0, 1},     0, ELT_I8, 0},
    {"wider output",     VECTOR,     {1, 1, 40},  {0, 0, 1},     {0, 0, 1},     0, 0,      ELT_C128}};
/* clang-format on */

typedef struct {
    subject cell;
    void *samples[ELT_MAX_INPUTS];
    size_t count;
    random_source random;
} cell_samples;

typedef struct {
    elt_dtype dtype;
    size_t bytes, element_bytes;
    char *host, *device;
    DLManagedTensor on_host, on_device;
} array;

static void require(elt_status status) {
    if (elt_cuda_checked(status) != ELT_OK)
        exit(cli_error("%s", elt_last_error()));
}

static char *element_at(const array *a, char *memory, int64_t index) {
    const DLTensor *t = &a->on_host.dl_tensor;
    int64_t offset = 0;
    for (int axis = RANK - 1; axis >= 0; index /= t->shape[axis--])
        offset += index % t->shape[axis] * t->strides[axis];
    return memory + t->byte_offset + offset * (int64_t)a->element_bytes;
}

static array new_array(elt_dtype dtype, const int64_t *shape, const int64_t *strides,
                       int64_t offset) {
    array a = {.dtype = dtype, .element_bytes = elt_dtype_info(dtype)->bytes};
    int64_t first = offset, after = 1;
    for (int axis = 0; axis < RANK; axis++)
        *(strides[axis] < 0 ? &first : &after) += (shape[axis] - 1) * labs(strides[axis]);
    a.bytes = (size_t)(first + after) * a.element_bytes;
    a.host = memset(allocate(a.bytes, 1), UNWRITTEN, a.bytes);
    require(elt_cuda()->allocate(a.bytes, (void **)&a.device));
    a.on_host.dl_tensor = (DLTensor){a.host,
                                     {kDLCPU, 0},
                                     RANK,
                                     elt_dlpack_type(dtype),
                                     (int64_t *)shape,
                                     (int64_t *)strides,
                                     (size_t)first * a.element_bytes};
    a.on_device = a.on_host;
    a.on_device.dl_tensor.data = a.device;
    a.on_device.dl_tensor.device.device_type = kDLCUDA;
    return a;
}

/* Outputs come first in `arrays`. */
static elt_status apply(const subject *s, const array *arrays, const void *params, bool on_device) {
    const DLManagedTensor *tensors[ELT_MAX_OUTPUTS + ELT_MAX_INPUTS];
    for (uint32_t k = 0; k < s->def->outputs + s->def->inputs; k++) {
        tensors[k] = on_device ? &arrays[k].on_device : &arrays[k].on_host;
        if (on_device)
            require(elt_cuda()->copy(arrays[k].device, arrays[k].host, arrays[k].bytes));
    }
    elt_call call = ELT_CALL_INIT;
    call.op = s->op;
    call.tier = ELT_TIER_REPRODUCIBLE;
    call.params = params;
    return elt_apply_tensors(&call, tensors + s->def->outputs, s->def->inputs, tensors,
                             s->def->outputs, 0);
}

static void print_element(const char *before, const array *a, char *memory, int64_t index) {
    elt_wide x;
    char text[NUMBER_TEXT_SIZE];
    read_elements(a->dtype, 1, element_at(a, memory, index), &x);
    describe_number(elt_dtype_info(a->dtype), x, text);
    printf("%s%s", before, text);
}

static bool output_agrees(const subject *s, const char *title, const array *arrays, uint32_t output,
                          int64_t n) {
    const array *y = &arrays[output];
    SCOPED char *found = allocate(y->bytes, 1);
    require(elt_cuda()->copy(found, y->device, y->bytes));
    for (int64_t i = 0; i < n; i++) {
        char *own = element_at(y, found, i), *expected = element_at(y, y->host, i);
        if (!are_same_elements(y->dtype, own, expected)) {
            printf("%s: at", title);
            for (const array *x = arrays + s->def->outputs;
                 x < arrays + s->def->outputs + s->def->inputs; x++)
                print_element(" ", x, x->host, i);
            print_element(" it gives ", y, found, i);
            print_element(", not ", y, y->host, i);
            return puts(""), false;
        }
        memcpy(own, expected, y->element_bytes);
    }
    if (memcmp(found, y->host, y->bytes) != 0)
        return printf("%s: it writes between its results\n", title), false;
    return true;
}

static bool call_agrees(cell_samples *c, const layout *l, uint32_t odd) {
    const subject *s = &c->cell;
    const uint32_t outputs = s->def->outputs, count = outputs + s->def->inputs;
    const int64_t shape[RANK] = {l->shape[0], l->shape[1],
                                 l->shape[2] ? l->shape[2] : (int64_t)c->count};
    const int64_t n = shape[0] * shape[1] * shape[2];
    const size_t first = random_below(&c->random, c->count);

    array arrays[ELT_MAX_OUTPUTS + ELT_MAX_INPUTS] = {{0}};
    for (uint32_t k = 0; k < outputs; k++)
        arrays[k] = new_array(l->output_dtype ? l->output_dtype : s->signature.out[k], shape,
                              l->strides, l->offset);
    for (uint32_t k = 0; k < s->def->inputs; k++) {
        const bool is_cast = k == odd && l->odd_dtype && s->signature.in[k] != ELT_BOOL;
        array *x = &arrays[outputs + k];
        *x = new_array(is_cast ? l->odd_dtype : s->signature.in[k], shape,
                       k == odd ? l->odd_strides : l->strides, l->offset);
        for (int64_t i = 0; i < n; i++)
            memcpy(element_at(x, x->host, i),
                   operand_at(s, c->samples, (int)k, (first + (size_t)i) % c->count),
                   x->element_bytes);
    }

    SCOPED char *title =
        format_text("%s %s, %s, %s", s->def->name, s->in->name, l->name, l->variant);
    const bool casts = l->odd_dtype || l->output_dtype;
    const elt_c128 any_element = {0.5, -2};
    const void *params = l->output_dtype && !s->def->inputs
                             ? &any_element
                             : arguments_from(s, c->samples, first).params;
    const elt_status on_gpu =
        elt_pin(s->op, s->dtype, l->variant) ?: apply(s, arrays, params, true);
    SCOPED char *why =
        format_text("%s", on_gpu ? elt_last_error() : "it takes what the CPU refuses");
    bool agrees = apply(s, arrays, params, false) == on_gpu && (on_gpu == ELT_OK || casts);
    if (!agrees)
        printf("%s: %s\n", title, why);
    for (uint32_t k = 0; k < outputs && agrees; k++)
        agrees = output_agrees(s, title, arrays, k, n);
    for (uint32_t k = 0; k < count; k++) {
        free(arrays[k].host);
        elt_cuda()->release(arrays[k].device);
    }
    return agrees;
}

static bool cell_agrees(elt_op op, elt_dtype dtype, size_t samples) {
    elt_params_copy params;
    cell_samples c = {.cell = subject_of(op, dtype, 0, &params), .random = {op}};
    for (int k = 0; k < ELT_MAX_INPUTS; k++)
        c.samples[k] = allocate(MAX_EVERY_SAMPLE + samples, c.cell.in->bytes);
    c.count = has_few_inputs(&c.cell) && samples >= THOROUGH
                  ? every_sample(&c.cell, c.samples)
                  : varied_samples(&c.cell, samples, c.samples);
    bool agrees = true;
    for (const layout *l = layouts; l < layouts + sizeof layouts / sizeof *l; l++) {
        const bool has_odd_one =
            l->odd_dtype || memcmp(l->strides, l->odd_strides, sizeof l->strides) != 0;
        for (int odd = 0; odd < (has_odd_one ? operand_count(&c.cell) : 1) && agrees; odd++)
            agrees = call_agrees(&c, l, (uint32_t)odd);
    }
    for (int k = 0; k < ELT_MAX_INPUTS; k++)
        free(c.samples[k]);
    return agrees;
}

static bool runs_on_gpu(elt_op op, elt_dtype dtype) {
    ELT_FOR_EACH_VARIANT(v, op, dtype) {
        if (elt_variant_runs_on(v, ELT_DEVICE_CUDA))
            return true;
    }
    return false;
}

int main(int argc, char **argv) {
    char *end = NULL;
    const size_t samples = argc > 1 ? strtoul(argv[1], &end, 10) : 0;
    if (samples == 0 || samples > 1 << 24 || *end)
        return cli_error("usage: compare_with_cpu SAMPLES [OP...], with 1 to 2^24 samples");
    elt_target *gpu;
    if (elt_init() != ELT_OK || elt_open_gpu(ELT_DEVICE_CUDA, 0, &gpu) != ELT_OK)
        return cli_error("%s", elt_last_error());

    int cells = 0, different = 0;
    for (int k = 0; k < (argc > 2 ? argc - 2 : (int)elt_op_end() - 1); k++) {
        elt_op op = (elt_op)(k + 1);
        if (argc > 2 && elt_find_op(argv[2 + k], &op) != ELT_OK)
            return cli_error("%s", elt_last_error());
        for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++)
            if (runs_on_gpu(op, dtype)) {
                cells++;
                different += !cell_agrees(op, dtype, samples);
                fflush(stdout);
            }
    }
    printf("Cells compared: %d. Different: %d.\n", cells, different);
    return cells > 0 && different == 0 ? EXIT_FINE : EXIT_FINDING;
}
