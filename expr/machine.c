#include "expr/machine.h"

#include <string.h>

#include "runtime/arrays/cast.h"
#include "runtime/arrays/kernel.h"
#include "runtime/arrays/tiles.h"
#include "runtime/dispatch/dispatch.h"
#include "runtime/dispatch/record.h"

static const elt_node *node_of(const elt_expr *e, const elt_step *step) {
    return &e->graph.nodes[step->nodes[0]];
}

/* ---- Binding ---- */

/* After a variant that streams, the next step would have to fetch its input back from memory.
 * All bands give the same bits. */
static elt_status find_variant(const elt_expr *e, elt_op op, const elt_node *node, size_t n,
                               const elt_variant **variant) {
    elt_band band;
    elt_status status = elt_find_band(&elt_cpu, op, node->kernel_dtype, e->tier, n, &band);
    if (status == ELT_OK && band.variant->def.flags & ELT_VARIANT_STREAMS)
        status = elt_find_band(&elt_cpu, op, node->kernel_dtype, e->tier, 1, &band);
    *variant = band.variant;
    return status;
}

static bool is_portable(const elt_variant *v) {
    return v->is_lane_kernel && v->def.flags & ELT_VARIANT_PORTABLE;
}

static elt_status bind_sin_and_cos(const elt_expr *e, const elt_node *sine, size_t n,
                                   elt_binding *b) {
    elt_status status = find_variant(e, ELT_OP_SIN, sine, n, &b->first);
    if (status != ELT_OK || (status = find_variant(e, ELT_OP_COS, sine, n, &b->second)) != ELT_OK)
        return status;
    const elt_variant *both;
    if (is_portable(b->first) && is_portable(b->second) &&
        find_variant(e, ELT_OP_SINCOS, sine, n, &both) == ELT_OK && is_portable(both))
        *b = (elt_binding){both, NULL};
    return ELT_OK;
}

elt_status elt_bind_steps(const elt_expr *e, size_t n, elt_binding *bindings) {
    elt_status status = ELT_OK;
    for (int at = 0; at < e->step_count && status == ELT_OK; at++) {
        const elt_step *step = &e->steps[at];
        const elt_node *node = node_of(e, step);
        bindings[at] = (elt_binding){NULL, NULL};
        if (step->kind == STEP_KERNEL)
            status = find_variant(e, node->op, node, node->is_uniform ? 1 : n, &bindings[at].first);
        else if (step->kind == STEP_SIN_AND_COS)
            status = bind_sin_and_cos(e, node, n, &bindings[at]);
    }
    return status;
}

/* ---- Running ---- */

const void *elt_step_params(const elt_expr *e, int at, char *const *places, elt_params_copy *copy) {
    const elt_step *step = &e->steps[at];
    const elt_node *node = node_of(e, step);
    const elt_cell *cell = &elt_cpu.cells[node->op][node->kernel_dtype];
    if (!cell->signature.params_bytes)
        return cell->default_params;
    memcpy(copy, cell->default_params, cell->signature.params_bytes);
    for (int i = 0; i < ELT_MAX_PARAMS; i++)
        if (step->in[ELT_MAX_INPUTS + i])
            memcpy(&copy->named.values[i], places[step->in[ELT_MAX_INPUTS + i]], sizeof(double));
    return elt_kernel_params(node->op, node->kernel_dtype, copy, copy);
}

uint32_t elt_aligned_outputs(const elt_expr *e, char *const *places, size_t at, uint32_t outputs) {
    for (int k = 0; outputs >> k; k++) {
        const size_t bytes = elt_dtype_entry(e->operands[k].dtype)->bytes;
        if ((uintptr_t)(places[elt_tensor_place(k)] + at * bytes) % ELT_LINE_BYTES)
            outputs &= ~(1U << k);
    }
    return outputs;
}

static elt_status run_kernels(const elt_expr *e, int at, elt_binding b, char *const *places,
                              size_t n) {
    const elt_step *step = &e->steps[at];
    char *second = places[step->out[1]];
    elt_params_copy params;
    elt_arrays x = {.in = {places[step->in[0]], places[step->in[1]], places[step->in[2]]},
                    .out = {places[step->out[0]], b.second ? NULL : second},
                    .params = elt_step_params(e, at, places, &params)};
    const elt_status status = elt_run_or_explain(b.first, n, &x);
    x.out[0] = second;
    return status || !b.second ? status : elt_run_or_explain(b.second, n, &x);
}

static elt_status run_exact(const elt_expr *e, const elt_step *step, char *const *places,
                            size_t n) {
    const elt_node *node = node_of(e, step);
    const void *in[ELT_MAX_INPUTS];
    elt_dtype dtypes[ELT_MAX_INPUTS];
    for (int i = 0; i < ELT_MAX_INPUTS; i++) {
        in[i] = places[step->in[i]];
        dtypes[i] = e->graph.nodes[node->arguments[i]].dtype;
    }
    if (node->kind == NODE_NUMBER)
        return elt_work_out(e->graph.number_rules, node->op, dtypes, in, node->dtype,
                            places[step->out[0]]);
    elt_run_integer_loop(node->op, n, in, node->dtype, places[step->out[0]]);
    return ELT_OK;
}

static void run_chain(const elt_expr *e, const elt_step *step, char *const *places, size_t n,
                      elt_traffic traffic) {
    static const uint16_t none = 0;
    const elt_chain_arrays arrays = {
        places, e->is_one_chain ? elt_cell_place(e, 0) : elt_slot_place(e, e->slot_count),
        elt_aligned_outputs(e, places, 0, traffic.streamed) << elt_tensor_place(0),
        traffic.fetched ? traffic.fetched : &none};
    step->chain->kernel(&e->links[step->first_link], &arrays, n);
}

elt_status elt_run_step(const elt_expr *e, int at, const elt_binding *bindings, char *const *places,
                        size_t n, elt_traffic traffic) {
    const elt_step *step = &e->steps[at];
    const elt_node *node = node_of(e, step);
    const char *from = places[step->in[0]];
    char *to = places[step->out[0]];
    if (step->kind == STEP_LINKED)
        run_chain(e, step, places, n, traffic);
    else if (step->kind == STEP_SPREAD)
        elt_copy_strided(n, elt_dtype_entry(node->dtype)->bytes, from, 0, to, 1);
    else if (step->kind == STEP_CAST)
        elt_cast(n, (node->arguments[0] ? &e->graph.nodes[node->arguments[0]] : node)->dtype, from,
                 node->dtype, to);
    else if (step->kind == STEP_EXACT)
        return run_exact(e, step, places, n);
    else
        return run_kernels(e, at, bindings[at], places, n);
    return ELT_OK;
}

void elt_record_steps(const elt_expr *e, const elt_binding *bindings, size_t n) {
    for (int at = e->uniform_steps; at < e->step_count; at++) {
        const elt_node *node = node_of(e, &e->steps[at]);
        const elt_binding b = bindings[at];
        if (node->kind == NODE_CALL)
            elt_record_call(b.first ? b.first->def.op : node->op, node->kernel_dtype,
                            ELT_DEVICE_CPU, e->tier, n);
        if (b.second)
            elt_record_call(b.second->def.op, node->kernel_dtype, ELT_DEVICE_CPU, e->tier, n);
    }
}
