/* The built-in dtypes, ops and variants, in the definitions that any plugin would give. */
#include <string.h>

#include "runtime/convert/hops.h"
#include "runtime/registry/builtins.h"
#include "runtime/registry/registry.h"
#include "variants/kernel_list.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define BF16_FORMAT 8, -126, 0x1.fep127
#define F16_FORMAT 11, -14, 65504
#define F32_FORMAT 24, -126, FLT_MAX
#define F64_FORMAT 53, -1022, DBL_MAX
#define NATIVE ELT_DTYPE_NONE, NULL, NULL

#define DTYPE(name, type, kind, part, ...)                                                \
    {                                                                                     \
        sizeof(elt_dtype_def), name, sizeof(type), _Alignof(type), ELT_KIND_##kind, part, \
            __VA_ARGS__                                                                   \
    }
#define INTEGER(name, type, kind, bits, max) \
    DTYPE(name, type, kind, 0, bits, 0, (double)(max), NATIVE)

/* In the order of their ids. */
static const elt_dtype_def dtypes[] = {
    DTYPE("bf16", elt_bf16, REAL, 0, BF16_FORMAT, ELT_F32, elt_widen_bf16, elt_narrow_bf16),
    DTYPE("f16", elt_f16, REAL, 0, F16_FORMAT, ELT_F32, elt_widen_f16, elt_narrow_f16),
    DTYPE("f32", float, REAL, 0, F32_FORMAT, NATIVE),
    DTYPE("f64", double, REAL, 0, F64_FORMAT, NATIVE),
    DTYPE("c64", elt_c64, COMPLEX, ELT_F32, F32_FORMAT, NATIVE),
    DTYPE("c128", elt_c128, COMPLEX, ELT_F64, F64_FORMAT, NATIVE),
    INTEGER("bool", uint8_t, BOOL, 1, 1),
    INTEGER("i8", int8_t, SIGNED, 7, INT8_MAX),
    INTEGER("i16", int16_t, SIGNED, 15, INT16_MAX),
    INTEGER("i32", int32_t, SIGNED, 31, INT32_MAX),
    INTEGER("i64", int64_t, SIGNED, 63, INT64_MAX),
    INTEGER("u8", uint8_t, UNSIGNED, 8, UINT8_MAX),
    INTEGER("u16", uint16_t, UNSIGNED, 16, UINT16_MAX),
    INTEGER("u32", uint32_t, UNSIGNED, 32, UINT32_MAX),
    INTEGER("u64", uint64_t, UNSIGNED, 64, UINT64_MAX),
};

#define COUNT(...) +1 /* NOLINT(bugprone-macro-parentheses) */
#define IGNORE(...)
#define INPUT_RULE(index, name, rule) .in[index].dtype = ELT_AS_##rule,
#define OUTPUT_RULE(index, name, rule) .out[index] = ELT_AS_##rule,

#define OP(ID, op_name, form, op_traits, bounds, low, high)                           \
    [ELT_OP_##ID] = {.size = sizeof(elt_op_def),                                      \
                     .name = #op_name,                                                \
                     .inputs = 0 ELT_OPERANDS_##form(COUNT, IGNORE, IGNORE, IGNORE),  \
                     .outputs = 0 ELT_OPERANDS_##form(IGNORE, COUNT, IGNORE, IGNORE), \
                     .traits = ELT_TRAIT_##op_traits,                                 \
                     .max_ulp = {ELT_BOUNDS_##bounds},                                \
                     .typical_low = low,                                              \
                     .typical_high = high,                                            \
                     ELT_OPERANDS_##form(INPUT_RULE, OUTPUT_RULE, IGNORE, IGNORE)},
static elt_op_def ops[] = {ELT_ALL_OPS(OP, OP)};

_Static_assert(COUNT_OF(ops) + ELT_MAX_PLUGIN_OPS <= ELT_MAX_OPS, "raise ELT_MAX_OPS");

#define RANGE(ID, input, from, to)         \
    ops[ELT_OP_##ID].in[input].low = from; \
    ops[ELT_OP_##ID].in[input].high = to;
#define PARAMS(ID, NAME, name, rounding, ...)                                         \
    static const elt_##name##_params ID##_defaults = ELT_##NAME##_PARAMS_INIT;        \
    ops[ELT_OP_##ID].default_params = &ID##_defaults;                                 \
    ops[ELT_OP_##ID].param_rounding = ELT_ROUND_##rounding;                           \
    memcpy(ops[ELT_OP_##ID].param_names, (const char *[ELT_MAX_PARAMS]){__VA_ARGS__}, \
           sizeof ops->param_names);
#define REVISION(ID, number) ops[ELT_OP_##ID].revision = number;

static void add_details(void) { ELT_OP_DETAILS(RANGE, PARAMS, REVISION) }

#define X(list) extern const elt_kernel_list list;
#include "variants/kernel_lists.inc"
#undef X

static const elt_kernel_list *const kernel_lists[] = {
#define X(list) &list,
#include "variants/kernel_lists.inc"
#undef X
    NULL};

static void add_variants_of(elt_op op) {
    for (const elt_kernel_list *const *list = kernel_lists; *list; list++)
        for (size_t i = 0; i < (*list)->count; i++)
            if ((*list)->variants[i].op == op && (*list)->variants[i].kernel) {
                elt_variant_def def = (*list)->variants[i];
                def.revision = (*list)->revision;
                if (def.isa != ELT_ISA_SCALAR && ops[op].inputs > 1) /* as math/span.h does */
                    def.flags |= ELT_VARIANT_TAKES_SCALARS;
                elt_add_deferred(&def);
            }
}

/* The host remembers a failure, so none needs checking here. */
static elt_status add_builtins(elt_host *host) {
    add_details();
    for (size_t i = 0; i < COUNT_OF(dtypes); i++)
        host->add_dtype(host, &dtypes[i], NULL);
    for (size_t op = 1; op < COUNT_OF(ops); op++)
        host->add_op(host, &ops[op], NULL);
    size_t variants = 1;
    for (const elt_kernel_list *const *list = kernel_lists; *list; list++)
        variants += (*list)->count;
    return elt_defer_variants(add_variants_of, variants);
}

const elt_plugin elt_builtins = {ELT_PLUGIN_VERSION, "builtins", add_builtins};
