#include "tuner/formulas/parts.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/settings.h"
#include "runtime/registry/rules.h"
#include "support/list.h"
#include "support/memory.h"

const unit_def unit_defs[UNITS] = {
    [UNIT_real_f32] = {ELT_F32, FLT_MANT_DIG, "native", "real"},
    [UNIT_real_f64] = {ELT_F64, DBL_MANT_DIG, "native", "real"},
    [UNIT_parts_c64] = {ELT_F32, FLT_MANT_DIG, "complex_native", "complex"},
    [UNIT_complex_c64] = {ELT_F64, FLT_MANT_DIG, "complex_widened", "complex"},
    [UNIT_parts_c128] = {ELT_F64, DBL_MANT_DIG, "complex_native", "complex"}};

/* ---- The math of a step ---- */

#define X(kernels, ...) extern const elt_kernel_list kernels;
#include "variants/math_lists.inc"
#undef X

static const math_list math_lists[] = {
#define X(kernels, unit, header, rows) {&kernels, UNIT_##unit, header, #rows},
#include "variants/math_lists.inc"
#undef X
    {0}};

const math_list *math_of(const elt_variant *v) {
    for (const math_list *list = math_lists; list->kernels && !v->plugin; list++)
        for (size_t i = 0; i < list->kernels->count; i++) {
            const elt_variant_def *row = &list->kernels->variants[i];
            if (row->kernel && row->isa == elt_get_settings()->widest_isa && row->op == v->def.op &&
                row->dtype == v->def.dtype && strcmp(row->algorithm, v->def.algorithm) == 0)
                return list;
        }
    return NULL;
}

static const elt_node *node_of(const elt_expr *e, int at) {
    return &e->graph.nodes[e->steps[at].nodes[0]];
}

const char *exact_op_of(const elt_expr *e, int at) {
#define NAME(OP, ...) [ELT_OP_##OP] = #OP,
    static const char *const names[ELT_MAX_OPS] = {NAME(WHERE, ) ELT_UNARY_LINKS(NAME)
                                                       ELT_BINARY_LINKS(NAME)};
    const elt_node *node = node_of(e, at);
    const elt_dtype dtype = node->kernel_dtype;
    const elt_variant *v = e->first_bindings[at].first;
    if (node->kind != NODE_CALL || (v && v->plugin))
        return NULL;
    const bool is_logic = elt_op_entry(node->op)->traits & ELT_TRAIT_BOOL_ONLY;
    const bool chooses_complex =
        node->op == ELT_OP_WHERE && (dtype == ELT_C64 || dtype == ELT_C128);
    return dtype == ELT_F32 || dtype == ELT_F64 || is_logic || chooses_complex ? names[node->op]
                                                                               : NULL;
}

/* ---- The units that can hold a step, as a set of bits ---- */

enum { ANY_UNIT = (1 << UNITS) - 1 };

static unsigned units_with_lanes_of(elt_dtype dtype) {
    const elt_dtype part = elt_dtype_entry(dtype)->part ? elt_dtype_entry(dtype)->part : dtype;
    return part == ELT_F32   ? 1 << UNIT_real_f32 | 1 << UNIT_parts_c64
           : part == ELT_F64 ? 1 << UNIT_real_f64 | 1 << UNIT_parts_c128
                             : 0;
}

/* One side must be the lanes' type. A copy of a bool must keep its byte, which a mask would not. */
static unsigned units_for_cast(elt_dtype from, elt_dtype to) {
    if (!elt_is_builtin_dtype(from) || !elt_is_builtin_dtype(to))
        return 0;
    if (from == to || from == elt_dtype_entry(to)->part)
        return units_with_lanes_of(to);
    if (elt_dtype_entry(from)->part || elt_dtype_entry(to)->part)
        return 0;
    if (elt_dtype_entry(from)->compute || elt_dtype_entry(to)->compute)
        return from == ELT_F32 || to == ELT_F32 ? units_with_lanes_of(ELT_F32) : 0;
    return units_with_lanes_of(to) | (to == ELT_F32 && from == ELT_F64) * units_with_lanes_of(from);
}

static unsigned units_for_variant(const elt_variant *v) {
    const math_list *list = v ? math_of(v) : NULL;
    return list ? 1U << list->unit : v ? 0 : ANY_UNIT;
}

static unsigned units_for_step(const elt_expr *e, int at) {
    const elt_step *step = &e->steps[at];
    const elt_node *node = node_of(e, at);
    if (step->chain)
        return units_with_lanes_of(step->chain->dtype);
    if (exact_op_of(e, at))
        return node->kernel_dtype == ELT_BOOL ? ANY_UNIT : units_with_lanes_of(node->kernel_dtype);
    if (node->kind == NODE_CAST)
        return units_for_cast(e->graph.nodes[node->arguments[0]].dtype, node->dtype);
    const elt_binding b = e->first_bindings[at];
    return b.first ? units_for_variant(b.first) & units_for_variant(b.second) : 0;
}

/* ---- Ports ---- */

static port port_at(const elt_expr *e, const elt_step *step, int index, uint16_t place) {
    const elt_node *node = &e->graph.nodes[index];
    FOR_EACH (const elt_spread, s, e->spreads, e->spread_count)
        place = s->slot == place ? s->cell : place;
    const bool is_sign = step->chain && node->dtype == ELT_BOOL;
    return (port){place, .is_sign = is_sign,
                  (int)elt_dtype_entry(is_sign ? step->chain->dtype : node->dtype)->bytes};
}

port *ports_of(const elt_expr *e, part_range part) {
    port *ports = allocate(e->graph.end, sizeof *ports);
    SCOPED bool *is_read_later = allocate(e->graph.end, sizeof *is_read_later);
    for (int i = 0; i < e->outputs; i++)
        is_read_later[e->graph.results[i]] = true;
    for (int at = e->step_count - 1; at >= part.first; at--) {
        const elt_step *step = &e->steps[at];
        for (int k = 0; k < ELT_MAX_OUTPUTS && step->nodes[k] && at < part.end; k++) {
            const int made = step->nodes[k];
            ports[made] = port_at(e, step, made, is_read_later[made] ? step->out[k] : 0);
            ports[made].is_output = true;
        }
        for (int k = 0; k < ELT_MAX_INPUTS; k++) {
            const int read = node_of(e, at)->arguments[k];
            if (at >= part.end)
                is_read_later[read] = true;
            else if (read)
                ports[read] = port_at(e, step, read, step->in[k]);
        }
    }
    return ports;
}

/* Slots are used again and again. Wider elements would run ahead of those still to be read. */
static bool overwrites_its_input(const elt_expr *e, part_range part) {
    SCOPED port *ports = ports_of(e, part);
    const port *end = ports + e->graph.end;
    bool does = false;
    for (const port *out = ports; out < end; out++)
        for (const port *in = ports; out->place && out->is_output && in < end; in++)
            does |= in->place == out->place && in->bytes < out->bytes;
    return does;
}

/* ---- Cutting ---- */

/* A part ends only where a chain does, as until then values are in no place. */
static part_range longest_part(const elt_expr *e, int first, int most_kernels) {
    part_range longest = {first, first, UNITS};
    unsigned units = ANY_UNIT;
    for (int at = first, kernels = 0; at < e->step_count; at += e->steps[at].length) {
        units &= units_for_step(e, at);
        kernels += e->first_bindings[at].first && !exact_op_of(e, at);
        if (!units || kernels > most_kernels)
            break;
        const part_range part = {first, at + e->steps[at].length, (unit_kind)__builtin_ctz(units)};
        longest = overwrites_its_input(e, part) ? longest : part;
    }
    return longest;
}

size_t cut_into_parts(const elt_expr *e, int most_kernels, part_range *parts) {
    size_t count = 0;
    for (int at = e->uniform_steps; at < e->step_count;) {
        parts[count] = longest_part(e, at, most_kernels);
        at = parts[count].end > at ? parts[count++].end : at + e->steps[at].length;
    }
    return count;
}
