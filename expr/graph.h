/* An expression as the single calls and casts that define its bits. Each is there only once. */
#pragma once

#include "expr/exact.h"
#include "expr/promotion.h"
#include "expr/syntax.h"

/* Nodes refer to earlier ones by their index. Index 0 stands for none. Equal nodes have equal
 * bytes. */
typedef struct {
    enum {
        NODE_CONSTANT,
        NODE_INPUT,
        NODE_CALL,
        NODE_NUMBER,   /* an op that elt_work_out does */
        NODE_INTEGERS, /* an op that elt_run_integer_loop does */
        NODE_SECOND,   /* the second output of a call, which it follows directly */
        NODE_CAST,     /* which may only copy */
        NODE_SPREAD    /* a result that repeats a uniform node */
    } kind;
    elt_dtype dtype;
    elt_op op;
    elt_dtype kernel_dtype;           /* of a call */
    int arguments[ELT_MAX_ARGUMENTS]; /* as in a term */
    int variable;                     /* of an input */
    int copy;                         /* tells the copies that make results apart */
    int is_uniform;                   /* it is one element, as it depends on no array */
    uint64_t constant[2]; /* the element, or for an ELT_NUMBER its index among the large ones */
} elt_node;

typedef struct {
    elt_node *nodes;
    int end;
    elt_number *large; /* the whole constants that pass 64 bits */
    int large_count;
    elt_number_rules number_rules;
    int results[ELT_EXPR_MAX_OUTPUTS],
        result_count; /* all different, and none an input or uniform */
    elt_type result_types[ELT_EXPR_MAX_OUTPUTS];
} elt_graph;

/* Gives the terms their dtypes. Free `nodes` and `large` afterwards, even if it fails. */
elt_status elt_build_graph(const elt_syntax *syntax, const elt_variable *variables, int count,
                           elt_promotion rules, elt_tier tier, elt_graph *graph);

/* Returns `to`, which must have room for an elt_c128, or for an elt_number if the node is one. */
void *elt_copy_constant(const elt_graph *graph, const elt_node *node, void *to);
