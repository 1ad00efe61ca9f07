/* Adds nodes to a graph, each only once, and works out those that hold only constants. */
#pragma once

#include "expr/graph.h"

/* After a fault these give 0, and do nothing. */
typedef struct {
    elt_graph *graph;
    elt_promotion rules;
    elt_tier tier;
    elt_status status;
} elt_builder;

static inline const elt_node *elt_node_at(const elt_builder *b, int index) {
    return &b->graph->nodes[index];
}

/* The node is uniform if all its arguments are, unless it has none or is a copy. */
int elt_add_node(elt_builder *b, elt_node node);

/* The dtype may be ELT_NUMBER. */
int elt_add_constant(elt_builder *b, elt_dtype dtype, const void *element);

/* A NODE_NUMBER, or the constant that it gives. */
int elt_add_number(elt_builder *b, elt_op op, const int *inputs, elt_dtype dtype);

int elt_converted(elt_builder *b, int index, elt_dtype to);
