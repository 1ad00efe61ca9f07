/* elemtune: elementwise math, dispatched to the kernel that is fastest on this machine.
 *
 * Every function is safe from any thread and in any floating-point mode, and none aborts or prints
 * unasked. A call that is refused leaves its outputs untouched; one whose plugin or GPU fails may
 * have written part of them. An output may be an input itself; any other overlap is an error.
 *
 * Compile a program again for each minor release, which has a soname of its own. Start a struct
 * from its _INIT macro or from zeros, so that fields which a later release adds have their
 * defaults.
 */
#ifndef ELEMTUNE_H
#define ELEMTUNE_H

#include <float.h>
#include <stddef.h>
#include <stdint.h>

#include "elemtune/ops.h"

#define ELT_VERSION_MAJOR 0
#define ELT_VERSION_MINOR 3
#define ELT_VERSION_PATCH 0

#define ELT_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Status ---- */

typedef enum elt_status {
    ELT_OK = 0,
    ELT_ERROR_ARGUMENT = 1,    /* a null pointer, a zero output stride, a value out of range */
    ELT_ERROR_OVERLAP = 2,     /* the output overlaps an input without being that input */
    ELT_ERROR_UNKNOWN = 3,     /* no such op, dtype or variant is registered */
    ELT_ERROR_UNSUPPORTED = 4, /* the op does not exist for this dtype, tier or device */
    ELT_ERROR_CAST = 5,        /* the output's dtype cannot hold the result */
    ELT_ERROR_TABLE = 6,
    ELT_ERROR_PLUGIN = 7,
    ELT_ERROR_DEVICE = 8,
    ELT_ERROR_MEMORY = 9
} elt_status;

/* Why the calling thread's latest failed call failed. Valid until its next failure. */
ELT_API const char *elt_last_error(void);

/* Reads the environment and loads the tables. The first call of any other function does the same;
 * call this to pay for it, and to hear of ELEMTUNE_STRICT's errors, at a time of your choosing. */
ELT_API elt_status elt_init(void);

/* ---- Elements ---- */

/* elemtune/float16.h converts these, and says how the typed calls take one by value. */
typedef uint16_t elt_bf16; /* the bits of a bfloat16 */
typedef uint16_t elt_f16;  /* the bits of an IEEE binary16 */

/* Laid out as C's and C++'s complex types. */
typedef struct elt_c64 {
    float re, im;
} elt_c64;

typedef struct elt_c128 {
    double re, im;
} elt_c128;

/* ---- Typed calls: elt_OP_DTYPE on contiguous arrays, for each op of elemtune/ops.h ----
 *
 * The suffix is the input's dtype. Inputs come first, then outputs, then params. For example:
 *
 *     elt_status elt_sin_f32(size_t n, const float *x, float *y);
 *     elt_status elt_angle_c64(size_t n, const elt_c64 *x, float *y);
 *     elt_status elt_pow_f64(size_t n, const double *a, const double *b, double *y);
 *     elt_status elt_sincos_f32(size_t n, const float *x, float *sine, float *cosine);
 *     elt_status elt_softmax_f32(size_t rows, size_t n, const float *x, float *y);
 */

#define ELT_DECLARE_TYPED(ID, name, form, ...)                                         \
    ELT_API elt_status elt_##name##_bf16 ELT_FORM_##form(elt_bf16, elt_bf16, elt_c64); \
    ELT_API elt_status elt_##name##_f16 ELT_FORM_##form(elt_f16, elt_f16, elt_c64);    \
    ELT_API elt_status elt_##name##_f32 ELT_FORM_##form(float, float, elt_c64);        \
    ELT_API elt_status elt_##name##_f64 ELT_FORM_##form(double, double, elt_c128);     \
    ELT_API elt_status elt_##name##_c64 ELT_FORM_##form(elt_c64, float, elt_c64);      \
    ELT_API elt_status elt_##name##_c128 ELT_FORM_##form(elt_c128, double, elt_c128);
ELT_ALL_OPS(ELT_DECLARE_TYPED, ELT_DECLARE_TYPED)
#undef ELT_DECLARE_TYPED

/* The logical ops take only bools. A bool is one byte; results are 0 or 1. */
ELT_API elt_status elt_logical_and_bool(size_t n, const uint8_t *a, const uint8_t *b, uint8_t *y);
ELT_API elt_status elt_logical_or_bool(size_t n, const uint8_t *a, const uint8_t *b, uint8_t *y);
ELT_API elt_status elt_logical_not_bool(size_t n, const uint8_t *x, uint8_t *y);

/* ---- The generic call ---- */

/* Built-in ids are the same in every release. Those of plugins come from elt_find_*. */
typedef int32_t elt_op;
typedef int32_t elt_dtype;

#define ELT_DECLARE_ID(ID, ...) ELT_OP_##ID,
enum { ELT_OP_NONE, ELT_ALL_OPS(ELT_DECLARE_ID, ELT_DECLARE_ID) };
#undef ELT_DECLARE_ID

enum {
    ELT_DTYPE_NONE,
    ELT_BF16,
    ELT_F16,
    ELT_F32,
    ELT_F64,
    ELT_C64,
    ELT_C128,
    ELT_BOOL, /* one byte; any value but 0 is true */
    ELT_I8,
    ELT_I16,
    ELT_I32,
    ELT_I64,
    ELT_U8,
    ELT_U16,
    ELT_U32,
    ELT_U64
};

/* Names are those of the docs ("sin", "bf16"), in any letter case. */
ELT_API elt_status elt_find_op(const char *name, elt_op *op);
ELT_API elt_status elt_find_dtype(const char *name, elt_dtype *dtype);

/* The reverse. Ids count from 1, and the first that is not registered gives ELT_ERROR_UNKNOWN. */
ELT_API elt_status elt_op_name(elt_op op, const char **name);
ELT_API elt_status elt_dtype_name(elt_dtype dtype, const char **name);

/* The dtype of an op's first result when its inputs are of dtype `input`. */
ELT_API elt_status elt_result_dtype(elt_op op, elt_dtype input, elt_dtype *result);

typedef enum elt_tier {
    ELT_TIER_ACCURATE = 0,    /* the accuracy contract; typed calls use this */
    ELT_TIER_FAST = 1,        /* may trade accuracy for speed: 4 ULP on f32 and f64 */
    ELT_TIER_REPRODUCIBLE = 2 /* accurate, and the same bits on every machine with fma */
} elt_tier;

typedef enum elt_device {
    ELT_DEVICE_CPU = 0,
    ELT_DEVICE_CUDA = 1, /* arrays in device memory; the call only queues the work on its stream */
    ELT_DEVICE_OFFLOAD = 2 /* arrays in host memory, sent to the GPU where the table says that it
                              pays; the results are those of the reproducible tier */
} elt_device;

/* Element i lies at data + i * stride, in elements. A stride may be negative, or 0 on an input. */
typedef struct elt_input {
    const void *data;
    elt_dtype dtype;
    int64_t stride;
} elt_input;

typedef struct elt_output {
    void *data;
    elt_dtype dtype;
    int64_t stride;
} elt_output;

/* Operands that the op lacks are not looked at. For a reduction the n elements are one row. */
typedef struct elt_call {
    size_t size; /* sizeof(elt_call) */
    elt_op op;
    size_t n;
    elt_input in[2]; /* none for fill, (g, x) for the backward ops */
    elt_output out;
    const void *params; /* the op's params, or NULL for the defaults; fill: one element of out */
    elt_tier tier;
    int32_t threads;   /* the most that this call may use, in place of the process's limit; or 0 */
    elt_device device; /* params are in host memory whatever the device */
    int32_t device_index;
    void *stream; /* a cudaStream_t */
    elt_input third_in;
    elt_output second_out; /* must not overlap `out` */
} elt_call;

/* Contiguous arrays on the CPU, in the accurate tier. */
/* clang-format off */
#define ELT_CALL_INIT \
    {sizeof(elt_call), ELT_OP_NONE, 0, {{NULL, ELT_DTYPE_NONE, 1}, {NULL, ELT_DTYPE_NONE, 1}}, \
     {NULL, ELT_DTYPE_NONE, 1}, NULL, ELT_TIER_ACCURATE, 0, ELT_DEVICE_CPU, 0, NULL, \
     {NULL, ELT_DTYPE_NONE, 1}, {NULL, ELT_DTYPE_NONE, 1}}
/* clang-format on */

ELT_API elt_status elt_apply(const elt_call *call);

/* ---- Dispatch ---- */

/* The most threads that a call may use unless it names its own number. It starts as
 * ELEMTUNE_THREADS, or 1. */
ELT_API elt_status elt_set_threads(int32_t threads);

/* Replace all tables in use with this one. A table that is refused changes nothing. */
ELT_API elt_status elt_load_table(const char *path);
ELT_API elt_status elt_load_table_memory(const void *json, size_t length);

/* The variants that can run on this CPU, from index 0 until ELT_ERROR_UNKNOWN. */
ELT_API elt_status elt_variant_name(elt_op op, elt_dtype dtype, size_t index, const char **name);

/* Sends every size of an op and dtype to one variant, on its device and in each tier that it
 * satisfies, whatever the table says. A null variant removes the pins. */
ELT_API elt_status elt_pin(elt_op op, elt_dtype dtype, const char *variant);

/* The strings live as long as the process. */
typedef struct elt_explanation {
    size_t size; /* sizeof(elt_explanation), set by the caller */
    const char *variant;
    const char *source;    /* "table", "default" or "pin" */
    const char *table;     /* the one that chose, else the first in use: its path, or NULL */
    const char *notes;     /* a line for each table or row that was passed over, and why */
    const char *runner_up; /* the tuner's second choice, or NULL */
    double margin;         /* how much slower that was: 0.05 for 5% */
    int32_t threads;
} elt_explanation;

/* What elt_apply would run for this call, and why. The call's data pointers are not looked at. */
ELT_API elt_status elt_explain(const elt_call *call, elt_explanation *explanation);

/* Loads a plugin's shared object. One that is refused changes nothing. */
ELT_API elt_status elt_load_plugin(const char *path);

#ifdef __cplusplus
}
#endif

#include "elemtune/float16.h"

/* Leads a statically linked program back to the tables of this installation. CMake's
 * elemtune::static and `pkg-config --static` define the macro. */
#ifdef ELT_STATIC
extern const char elt_header_path[] __attribute__((weak, visibility("hidden")));
const char elt_header_path[] = __FILE__;
#endif

#endif
