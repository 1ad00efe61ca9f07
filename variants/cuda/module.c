/* The loadable module: registers each cell's kernels once for each launch shape. */
#include "cuda/module.h"

#include "cuda/device.h"
#include "cuda/launch.h"

#define X(list) extern const cuda_kernel_list list;
#include "kernel_lists.inc"
#undef X

static const cuda_kernel_list *const lists[] = {
#define X(list) &list,
#include "kernel_lists.inc"
#undef X
    NULL};

#define X(ID, ...) BEFORE_##ID,
enum { ELT_OPS(X) OP_COUNT };
#undef X

enum { MAX_DTYPES = 16 };
static cuda_cell cells[OP_COUNT + 1][MAX_DTYPES];

/* Below this a launch costs more than the work, and the shortest threads end soonest. */
#define VECTORS_FROM_BYTES ((size_t)256 << 10)

/* The last row that a size allows is its default. */
/* clang-format off */
#define SHAPES(X) \
/*    id                 name                       vectorised block per thread default_from */ \
    X(gridstride_128_4, "cuda-gridstride-b128-x4", false,     128,  4,         0) \
    X(gridstride_256_1, "cuda-gridstride",         false,     256,  1,         0) \
    X(vector_128_2,     "cuda-vector-b128-x2",     true,      128,  2,         VECTORS_FROM_BYTES) \
    X(vector_512_2,     "cuda-vector-b512-x2",     true,      512,  2,         VECTORS_FROM_BYTES) \
    X(vector_256_8,     "cuda-vector-b256-x8",     true,      256,  8,         VECTORS_FROM_BYTES) \
    X(vector_256_2,     "cuda-vector-b256-x2",     true,      256,  2,         VECTORS_FROM_BYTES)
/* clang-format on */

#define DEFINE_SHAPE(id, name, vectorised, block, per_thread, from)                                \
    static elt_status id(size_t n, const void *a, const void *b, void *out, const void *params,    \
                         const elt_context *context) {                                             \
        (void)n, (void)a, (void)b, (void)out;                                                      \
        return launch(&cells[context->variant->op][context->variant->dtype],                       \
                      (launch_shape){vectorised, block, per_thread}, context->call, params, NULL); \
    }
SHAPES(DEFINE_SHAPE)

#define LIST_SHAPE(id, text, vectorised, block, per_thread, from) \
    {.size = sizeof(elt_variant_def),                             \
     .name = (text),                                              \
     .isa = ELT_ISA_CUDA,                                         \
     .flags = ELT_VARIANT_PORTABLE,                               \
     .kernel = (id),                                              \
     .default_from = (from)},
static const elt_variant_def shapes[] = {SHAPES(LIST_SHAPE)};

#define LIST_LAUNCH(id, name, vectorised, block, per_thread, from) {vectorised, block, per_thread},
static const launch_shape launches[] = {SHAPES(LIST_LAUNCH)};

static void add_cell(elt_host *host, const cell_kernels *kernels, uint32_t revision) {
    cuda_cell *cell = &cells[kernels->op][kernels->dtype];
    *cell = (cuda_cell){kernels, {.size = sizeof cell->signature}};
    host->describe(host, kernels->op, kernels->dtype, &cell->signature);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        elt_variant_def def = shapes[i];
        def.op = kernels->op;
        def.dtype = kernels->dtype;
        def.algorithm = kernels->algorithm;
        def.revision = revision;
        host->add_variant(host, &def);
    }
}

/* This must not start CUDA, which would be lost to any child that the process forks later. */
static elt_status add_variants(elt_host *host) {
    for (const cuda_kernel_list *const *list = lists; *list; list++)
        for (size_t i = 0; i < (*list)->count; i++)
            if ((*list)->cells[i].gridstride)
                add_cell(host, &(*list)->cells[i], (*list)->revision);
    return ELT_OK;
}

static elt_status launch_rows(const elt_variant_def *variant, const elt_call *call,
                              const void *params, const elt_outer_axes *outer) {
    size_t i = 0;
    while (i + 1 < sizeof shapes / sizeof *shapes && shapes[i].kernel != variant->kernel)
        i++;
    return launch(&cells[variant->op][variant->dtype], launches[i], call, params, outer);
}

/* All kernels are compiled for the same GPUs, so any one tells. */
static elt_status check_image(void) {
    const cell_kernels *any = lists[0]->cells;
    while (!any->gridstride)
        any++;
    struct cudaFuncAttributes attributes;
    return device_check(cudaFuncGetAttributes(&attributes, (const void *)any->gridstride),
                        "loading the kernels");
}

const elt_plugin elt_plugin_entry = {ELT_PLUGIN_VERSION, "cuda", add_variants};

const elt_cuda_module elt_cuda_entry = {.version = ELT_CUDA_MODULE_VERSION,
                                        .take_error = device_take_error,
                                        .describe = device_describe,
                                        .current = device_current,
                                        .enter = device_enter,
                                        .leave = device_leave,
                                        .check_image = check_image,
                                        .launch_rows = launch_rows,
                                        .allocate = device_allocate,
                                        .release = device_release,
                                        .copy = device_copy,
                                        .queue_copy = device_queue_copy,
                                        .time = device_time,
                                        .start_clock = device_start_clock,
                                        .stop_clock = device_stop_clock};
