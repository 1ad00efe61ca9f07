/* The typed calls. Each checks its arguments, finds its band and jumps to the kernel, or leaves
 * the call to elt_apply. */
#include "runtime/api/quick.h"
#include "runtime/api/start.h"

/* A typed call's arguments. All but `x` are constant, so what it lacks compiles to nothing. */
typedef struct {
    elt_op op;
    elt_dtype dtype;
    elt_arrays x;
    size_t in_bytes[ELT_MAX_INPUTS], out_bytes[ELT_MAX_OUTPUTS]; /* 0 for those that it lacks */
    bool has_params;
} typed_call;

static __attribute__((noinline)) elt_status call_generic(elt_op op, elt_dtype dtype, size_t n,
                                                         const elt_arrays *x) {
    elt_start();
    const elt_signature s = elt_signature_of(op, dtype);
    const elt_call call = elt_call_on(op, &s, n, x);
    return elt_apply(&call);
}

/* Op and dtype share an argument so that all fit in registers, and the caller can jump here. */
static __attribute__((noinline)) elt_status jump_generic(size_t n, const void *a, const void *b,
                                                         void *out, const void *params, int cell) {
    const elt_arrays x = {.in = {a, b}, .out = {out}, .params = params};
    return call_generic(cell / ELT_MAX_DTYPES, cell % ELT_MAX_DTYPES, n, &x);
}

#ifdef SANITIZED /* some 500 copies of the sanitizers' checks would take minutes to compile */
#define FLATTENED
#define INLINED inline
#else
#define FLATTENED __attribute__((flatten))
#define INLINED inline __attribute__((always_inline)) /* Clang flattens only one level */
#endif

static inline elt_status take_long_way(typed_call c, size_t n) {
    if (!c.in_bytes[2] && !c.out_bytes[1])
        return jump_generic(n, c.x.in[0], c.x.in[1], c.x.out[0], c.x.params,
                            c.op * ELT_MAX_DTYPES + c.dtype);
    const elt_arrays in_memory = c.x;
    return call_generic(c.op, c.dtype, n, &in_memory);
}

static INLINED bool is_fine_output(typed_call c, size_t n, int k) {
    bool fine = c.x.out[k] != NULL;
    _Pragma("GCC unroll 3") for (int i = 0; i < ELT_MAX_INPUTS; i++) fine =
        fine && (!c.in_bytes[i] ||
                 elt_is_fine_input(n, c.x.in[i], c.in_bytes[i], c.x.out[k], c.out_bytes[k]));
    return fine;
}

static INLINED bool are_fine(typed_call c, size_t n) {
    return is_fine_output(c, n, 0) &&
           (!c.out_bytes[1] ||
            (is_fine_output(c, n, 1) &&
             elt_are_apart(n, c.x.out[0], c.out_bytes[0], c.x.out[1], c.out_bytes[1])));
}

static inline elt_status dispatch(typed_call c, size_t n) {
    const elt_cell *cell = &elt_cpu.cells[c.op][c.dtype];
    const size_t *params_size = c.has_params ? c.x.params : NULL;
    const bool is_quick = elt_is_quick(cell, n) && are_fine(c, n) &&
                          (!params_size || *params_size == cell->signature.params_bytes);
    const elt_variant *v = is_quick ? elt_quick_variant(cell, ELT_TIER_ACCURATE, n) : NULL;
    if (__builtin_expect(!v, 0))
        return take_long_way(c, n);
    if (params_size)
        return elt_round_and_run(v, n, c.x);
    if (c.has_params)
        c.x.params = cell->default_params;
    return elt_run_quickly(v, n, c.x);
}

#define IN(index, name, rule) .x.in[index] = name, .in_bytes[index] = sizeof *name,
#define OUT(index, name, rule) .x.out[index] = name, .out_bytes[index] = sizeof *name,
#define PARAMS() .x.params = params, .has_params = true,
#define VALUE() .x.params = &value,

#define DEFINE(function, id, form, dtype_id, T, R, C)                                            \
    FLATTENED elt_status function ELT_FORM_##form(T, R, C) {                                     \
        return dispatch((typed_call){id, dtype_id, ELT_OPERANDS_##form(IN, OUT, PARAMS, VALUE)}, \
                        n);                                                                      \
    }

#define DEFINE_ALL(ID, name, form, ...)                                                 \
    DEFINE(elt_##name##_bf16, ELT_OP_##ID, form, ELT_BF16, elt_bf16, elt_bf16, elt_c64) \
    DEFINE(elt_##name##_f16, ELT_OP_##ID, form, ELT_F16, elt_f16, elt_f16, elt_c64)     \
    DEFINE(elt_##name##_f32, ELT_OP_##ID, form, ELT_F32, float, float, elt_c64)         \
    DEFINE(elt_##name##_f64, ELT_OP_##ID, form, ELT_F64, double, double, elt_c128)      \
    DEFINE(elt_##name##_c64, ELT_OP_##ID, form, ELT_C64, elt_c64, float, elt_c64)       \
    DEFINE(elt_##name##_c128, ELT_OP_##ID, form, ELT_C128, elt_c128, double, elt_c128)

ELT_OPS(DEFINE_ALL)
DEFINE(elt_logical_and_bool, ELT_OP_LOGICAL_AND, BINARY, ELT_BOOL, uint8_t, , )
DEFINE(elt_logical_or_bool, ELT_OP_LOGICAL_OR, BINARY, ELT_BOOL, uint8_t, , )
DEFINE(elt_logical_not_bool, ELT_OP_LOGICAL_NOT, MAP, ELT_BOOL, uint8_t, , )
