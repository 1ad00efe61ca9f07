#include "expr/nodes.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/arrays/cast.h"
#include "runtime/base/error.h"

int elt_add_node(elt_builder *b, elt_node node) {
    elt_graph *graph = b->graph;
    if (b->status != ELT_OK)
        return 0;
    int newest = 0;
    node.is_uniform |= node.arguments[0] && !node.copy;
    for (int i = 0; i < ELT_MAX_ARGUMENTS; i++) {
        newest = node.arguments[i] > newest ? node.arguments[i] : newest;
        node.is_uniform &= graph->nodes[node.arguments[i]].is_uniform;
    }
    for (int i = newest + 1; i < graph->end; i++)
        if (graph->nodes[i].arguments[0] == node.arguments[0] &&
            memcmp(&graph->nodes[i], &node, sizeof node) == 0)
            return i;
    graph->nodes[graph->end] = node;
    return graph->end++;
}

/* ---- Constants ---- */

static int add_large_constant(elt_builder *b, const elt_number *x) {
    elt_graph *graph = b->graph;
    elt_number *all = realloc(graph->large, (graph->large_count + 1) * sizeof *all);
    if (!all) {
        b->status = elt_fail(ELT_ERROR_MEMORY, "out of memory");
        return 0;
    }
    graph->large = all;
    all[graph->large_count] = *x;
    return elt_add_node(b, (elt_node){NODE_CONSTANT, ELT_NUMBER, .is_uniform = true,
                                      .constant = {graph->large_count++}});
}

int elt_add_constant(elt_builder *b, elt_dtype dtype, const void *element) {
    const elt_number *x = element;
    int64_t small;
    if (dtype == ELT_NUMBER && x->is_float)
        return elt_add_constant(b, ELT_F64, &x->real);
    if (dtype == ELT_NUMBER)
        return elt_whole_to_i64(&x->whole, &small) ? elt_add_constant(b, ELT_I64, &small)
                                                   : add_large_constant(b, x);
    elt_node node = {NODE_CONSTANT, dtype, .is_uniform = true};
    memcpy(node.constant, element, elt_dtype_entry(dtype)->bytes);
    return elt_add_node(b, node);
}

int elt_add_number(elt_builder *b, elt_op op, const int *inputs, elt_dtype dtype) {
    elt_node node = {NODE_NUMBER, dtype, .op = op};
    elt_dtype dtypes[ELT_MAX_INPUTS];
    const void *elements[ELT_MAX_INPUTS];
    elt_number copies[ELT_MAX_INPUTS], result;
    bool is_constant = b->status == ELT_OK;
    for (int i = 0; i < ELT_MAX_INPUTS; i++) {
        const elt_node *input = elt_node_at(b, node.arguments[i] = inputs[i]);
        is_constant &= input->kind == NODE_CONSTANT;
        dtypes[i] = input->dtype;
        elements[i] =
            inputs[i] && is_constant ? elt_copy_constant(b->graph, input, &copies[i]) : NULL;
    }
    if (!is_constant)
        return elt_add_node(b, node);
    b->status = elt_work_out(b->graph->number_rules, op, dtypes, elements, dtype, &result);
    return b->status ? 0 : elt_add_constant(b, dtype, &result);
}

void *elt_copy_constant(const elt_graph *graph, const elt_node *node, void *to) {
    return node->dtype == ELT_NUMBER
               ? memcpy(to, &graph->large[node->constant[0]], sizeof(elt_number))
               : memcpy(to, node->constant, sizeof node->constant);
}

/* ---- Casts ---- */

static bool is_choice_of_numbers(const elt_builder *b, const elt_node *node) {
    return node->kind == NODE_INTEGERS && node->op == ELT_OP_WHERE && node->dtype == ELT_I64 &&
           elt_node_at(b, node->arguments[1])->is_uniform &&
           elt_node_at(b, node->arguments[2])->is_uniform;
}

static bool is_widening_of(const elt_builder *b, const elt_node *node, elt_dtype narrow) {
    return node->kind == NODE_CAST && elt_node_at(b, node->arguments[0])->dtype == narrow &&
           elt_dtype_entry(narrow)->compute == node->dtype;
}

int elt_converted(elt_builder *b, int index, elt_dtype to) {
    const elt_node *from = elt_node_at(b, index);
    if (b->status != ELT_OK || from->dtype == to)
        return index;
    if (from->dtype == ELT_NUMBER) {
        const int inputs[ELT_MAX_INPUTS] = {index};
        return elt_converted(
            b, elt_add_number(b, ELT_OP_CAST, inputs, to == ELT_I64 ? to : ELT_F64), to);
    }
    if (from->dtype == ELT_F64 && to == ELT_C64) /* no cast both rounds and changes the kind */
        return elt_converted(b, elt_converted(b, index, ELT_F32), to);
    if (is_widening_of(b, from, to))
        return from->arguments[0];
    if (is_choice_of_numbers(b, from) && (to == ELT_F32 || to == ELT_F64)) { /* it can be chained */
        const int first = elt_converted(b, from->arguments[1], to);
        const int second = elt_converted(b, from->arguments[2], to);
        return elt_add_node(b, (elt_node){NODE_CALL, to, ELT_OP_WHERE, to,
                                          .arguments = {from->arguments[0], first, second}});
    }
    if (from->kind != NODE_CONSTANT)
        return elt_add_node(b, (elt_node){NODE_CAST, to, .arguments = {index}});
    elt_c128 given, result;
    elt_cast(1, from->dtype, memcpy(&given, from->constant, sizeof given), to, &result);
    return elt_add_constant(b, to, &result);
}
