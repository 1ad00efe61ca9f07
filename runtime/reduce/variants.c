#include "runtime/reduce/variants.h"

#include "runtime/reduce/reduction.h"
#include "runtime/registry/rules.h"

enum { TURNED_BELOW = 4 }; /* without a table, the length from which rows are taken as they lie */

#define X(list) extern const elt_reducer_list list;
#include "variants/reducers.inc"
#undef X

static const elt_reducer_list *const lists[] = {
#define X(list) &list,
#include "variants/reducers.inc"
#undef X
    NULL};

elt_dtype elt_lane_dtype(elt_dtype dtype) {
    return elt_dtype_entry(dtype)->precision > FLT_MANT_DIG ? ELT_F64 : ELT_F32;
}

const elt_reducer *elt_reducer_of(const elt_variant *v) {
    const elt_reducer_list *const *list = lists;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the variant came from one of them */
    while ((*list)->isa != v->def.isa || (*list)->dtype != elt_lane_dtype(v->def.dtype))
        list++;
    return &(*list)->by_op[v->def.op];
}

static elt_status reduce_one_row(size_t n, const void *a, const void *b, void *out,
                                 const void *params, const elt_context *context) {
    const elt_arrays x = elt_kernel_arguments(a, b, out, params, context);
    return elt_reduce_rows((const elt_variant *)context->variant, 1, 1, n, &x);
}

/* The default is the one that is added last. */
static void add_cell(elt_host *host, const elt_reducer_list *list, elt_op op, elt_dtype dtype) {
    const elt_dtype_def *def = elt_dtype_info(dtype);
    const bool is_real = def->kind == ELT_KIND_REAL;
    if (!is_real && elt_op_info(op)->traits & ELT_TRAIT_REAL_ONLY)
        return;
    for (int turns = is_real; turns >= 0; turns--)
        host->add_variant(
            host, &(elt_variant_def){
                      sizeof(elt_variant_def), op, dtype, list->names[turns], "strands", list->isa,
                      ELT_VARIANT_PORTABLE | (turns ? ELT_VARIANT_TURNS_ROWS : 0), reduce_one_row,
                      is_real && !turns ? TURNED_BELOW * def->bytes : 0, list->revision});
}

static elt_status add_variants(elt_host *host) {
    for (elt_op op = 1; op < elt_op_end(); op++)
        for (const elt_reducer_list *const *list = lists; elt_is_reduction(op) && *list; list++)
            for (elt_dtype dtype = ELT_BF16; dtype <= ELT_C128; dtype++)
                if (elt_lane_dtype(dtype) == (*list)->dtype)
                    add_cell(host, *list, op, dtype);
    return ELT_OK;
}

const elt_plugin elt_reduction_variants = {ELT_PLUGIN_VERSION, "reductions", add_variants};
