#include "verify/vector_functions.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "mvec/classes.h"
#include "runtime/base/fp_mode.h"

/* Kernels work on copies, a block at a time, as their outputs may lie on their inputs. */
enum { BLOCK_BYTES = 1024 };
typedef struct {
    _Alignas(WIDEST_REGISTER_BYTES) char in[2][BLOCK_BYTES];
    char out[2][BLOCK_BYTES + WIDEST_REGISTER_BYTES];
} block;

typedef struct {
    const char *name;
    elt_class_map *map;
    int isa;
    elt_dtype only; /* if it does not hold both f32 and f64 */
    bool is_scalar;
    bool has_own_code; /* the others call this class's */
    bool on_any_cpu;
} vector_class;

static const vector_class classes[] = {
#if defined(__x86_64__)
    {"scalar", elt_map_float, ON_AVX2, ELT_F32, .is_scalar = true, .on_any_cpu = true},
    {"scalar", elt_map_double, ON_AVX2, ELT_F64, .is_scalar = true, .on_any_cpu = true},
    {"b", elt_map_b, ON_AVX2, .on_any_cpu = true},
    {"c", elt_map_c, ON_AVX2, .has_own_code = false},
    {"d", elt_map_d, ON_AVX2, .has_own_code = true},
    {"e", elt_map_e, ON_AVX512, .has_own_code = true}};
enum { FLUSHING = 0x8040 }; /* the bits of the control register, for results and for inputs */
static const elt_isa isas[] = {[ON_AVX2] = ELT_ISA_AVX2, [ON_AVX512] = ELT_ISA_AVX512};
#else
    {"scalar", elt_map_float, ON_NEON, ELT_F32, .is_scalar = true, .on_any_cpu = true},
    {"scalar", elt_map_double, ON_NEON, ELT_F64, .is_scalar = true, .on_any_cpu = true},
    {"half", elt_map_half, ON_NEON, ELT_F32, .on_any_cpu = true},
    {"n", elt_map_n, ON_NEON, .has_own_code = true, .on_any_cpu = true}};
enum { FLUSHING = 1 << 24 };
static const elt_isa isas[] = {[ON_NEON] = ELT_ISA_NEON};
#endif

typedef struct {
    elt_variant variant; /* first, and its definition is its first member */
    const elt_vector_function *function;
    const vector_class *class;
    bool flushes;
    char name[32];
} vector_variant;

static void map(const vector_variant *v, size_t bytes, block *x) {
    v->class->map(v->function, bytes, x->in[0], x->in[1], x->out[0], x->out[1]);
}

/* ---- With subnormal numbers flushed ---- */

static size_t element_bytes(const vector_variant *v) {
    return elt_dtype_info(v->variant.def.dtype)->bytes;
}

static void flush(const vector_variant *v, char *element) {
    union {
        float f32;
        double f64;
    } x = {0};
    memcpy(&x, element, element_bytes(v));
    if (v->variant.def.dtype == ELT_F32 && fpclassify(x.f32) == FP_SUBNORMAL)
        x.f32 = copysignf(0, x.f32);
    if (v->variant.def.dtype == ELT_F64 && fpclassify(x.f64) == FP_SUBNORMAL)
        x.f64 = copysign(0, x.f64);
    memcpy(element, &x, element_bytes(v));
}

/* Whether the default mode gives that result too, if subnormal inputs and results may count as 0.
 */
static bool is_explained(const vector_variant *v, const block *flushed, int output, size_t at) {
    const size_t bytes = element_bytes(v);
    char got[sizeof(double)];
    flush(v, memcpy(got, flushed->out[output] + at, bytes));
    for (int zeroed = 0; zeroed < 4; zeroed++) {
        block one;
        for (int k = 0; k < 2; k++) {
            memcpy(memset(one.in[k], 0, WIDEST_REGISTER_BYTES), flushed->in[k] + at, bytes);
            if (zeroed >> k & 1)
                flush(v, one.in[k]);
        }
        map(v, bytes, &one);
        flush(v, one.out[output]);
        if (memcmp(one.out[output], got, bytes) == 0)
            return true;
    }
    return false;
}

/* Puts the results that flushing may not give in place of the default mode's, to be judged. */
static void map_flushed(const vector_variant *v, size_t bytes, int outputs, block *x) {
    block flushed;
    memcpy(flushed.in, x->in, sizeof x->in);
    const elt_fp_mode usual = {.saved = ELT_MODE_IN_CONTROL, .control = elt_read_control()};
    elt_restore_mode(&(elt_fp_mode){.saved = usual.saved, .control = usual.control | FLUSHING});
    map(v, bytes, &flushed);
    elt_restore_mode(&usual);

    const size_t step = element_bytes(v);
    for (int k = 0; k < outputs; k++) {
        if (memcmp(x->out[k], flushed.out[k], bytes) == 0)
            continue;
        for (size_t at = 0; at < bytes; at += step)
            if (memcmp(x->out[k] + at, flushed.out[k] + at, step) != 0 &&
                !is_explained(v, &flushed, k, at))
                memcpy(x->out[k] + at, flushed.out[k] + at, step);
    }
}

/* ---- The variants ---- */

static elt_status kernel(size_t n, const void *a, const void *b, void *out, const void *params,
                         const elt_context *context) {
    (void)params;
    const vector_variant *v = (const vector_variant *)context->variant;
    const char *const in[] = {a, b ? b : a};
    char *const outs[] = {out, context->second_out};
    const int outputs = outs[1] ? 2 : 1;
    block x = {0};
    for (size_t at = 0, end = n * element_bytes(v); at < end; at += BLOCK_BYTES) {
        const size_t bytes = end - at < BLOCK_BYTES ? end - at : BLOCK_BYTES;
        for (int k = 0; k < 2; k++)
            memcpy(x.in[k], in[k] + at, bytes);
        map(v, bytes, &x);
        if (v->flushes)
            map_flushed(v, bytes, outputs, &x);
        for (int k = 0; k < outputs; k++)
            memcpy(outs[k] + at, x.out[k], bytes);
    }
    return ELT_OK;
}

static const elt_variant *define(vector_variant *v, elt_op op, elt_dtype dtype,
                                 const char *library) {
    const elt_lane_function *lanes = &v->function->on[v->class->isa];
    snprintf(v->name, sizeof v->name, "%s-%s%s", library, v->class->name,
             v->flushes ? "-flushed" : "");
    v->variant.def = (elt_variant_def){.size = sizeof v->variant.def,
                                       .op = op,
                                       .dtype = dtype,
                                       .name = v->name,
                                       .algorithm = lanes->code ? lanes->algorithm : "libm",
                                       .isa = lanes->code ? isas[v->class->isa] : ELT_ISA_SCALAR,
                                       .kernel = kernel};
    v->variant.context = (elt_context){.variant = &v->variant.def, .size = sizeof(elt_context)};
    return &v->variant;
}

#define OP_OF(OP, ...) ELT_OP_##OP,
static const elt_op ops[] = {VECTOR_FUNCTIONS(OP_OF)};

static const struct {
    const char *name;
    const elt_vector_functions *functions;
    bool has_scalars;
} libraries[] = {{"mvec", &elt_accurate_functions, false},
                 {"loops", &elt_reproducible_functions, true}};

size_t vector_variants(elt_op op, elt_dtype dtype, bool each_code_once,
                       const elt_variant *found[MAX_VECTOR_VARIANTS]) {
    static vector_variant variants[VECTOR_FUNCTION_COUNT][2][MAX_VECTOR_VARIANTS];
    size_t f = 0, count = 0;
    while (f < VECTOR_FUNCTION_COUNT && ops[f] != op)
        f++;
    if (f == VECTOR_FUNCTION_COUNT || (dtype != ELT_F32 && dtype != ELT_F64))
        return 0;
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        const elt_vector_functions *all = libraries[i].functions;
        const elt_vector_function *function = dtype == ELT_F32 ? &all->f32[f] : &all->f64[f];
        for (const vector_class *c = classes; c < classes + sizeof classes / sizeof *c; c++) {
            const bool exists =
                (!c->only || c->only == dtype) && (!c->is_scalar || libraries[i].has_scalars);
            const bool runs = c->on_any_cpu || function->on[c->isa].code;
            if (!exists || !runs || (each_code_once && !c->has_own_code))
                continue;
            for (int flushes = 0; flushes <= c->has_own_code; flushes++, count++) {
                vector_variant *v = &variants[f][dtype == ELT_F64][count];
                *v = (vector_variant){.function = function, .class = c, .flushes = flushes};
                found[count] = define(v, op, dtype, libraries[i].name);
            }
        }
    }
    return count;
}
