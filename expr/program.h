/* A compiled expression: steps that each compute one node, or two, for a block of elements.
 *
 * Steps name their arrays by place. Place 0 is none. Then come the call's tensors, outputs first;
 * cells, which hold one element each, or part of an elt_number; and slots, which hold a block and
 * are used again and again.
 */
#pragma once

#include "expr/graph.h"
#include "runtime/arrays/layout.h"
#include "variants/chain/chain.h"
#include "variants/formula/part.h"

_Static_assert(ELT_EXPR_MAX_VARIABLES + ELT_EXPR_MAX_OUTPUTS <= ELT_MAX_OPERANDS,
               "a layout must hold all of an expression's tensors");

typedef struct {
    enum {
        STEP_KERNEL,
        STEP_SIN_AND_COS, /* by the kernel of sincos if that gives the same bits */
        STEP_LINKED,      /* part of a chain */
        STEP_EXACT,       /* see exact.h */
        STEP_CAST,
        STEP_SPREAD
    } kind;
    int nodes[ELT_MAX_OUTPUTS];
    const elt_chain_def *chain;

    uint16_t in[ELT_MAX_ARGUMENTS], out[ELT_MAX_OUTPUTS];
    int first_link, length; /* the first step of a chain runs all `length`; for others that is 1 */
} elt_step;

/* The variants of a step. Only sin and cos that run apart have a second. */
typedef struct {
    const elt_variant *first, *second;
} elt_binding;

/* A slot that holds a cell's element over and over, for a step that takes only arrays. */
typedef struct {
    uint16_t cell, slot;
    uint32_t bytes;
} elt_spread;

typedef struct {
    elt_dtype dtype;
    bool is_uniform;
    char *name; /* of a variable */
    /* An input is last read by this step, or by none if it is -1. An output may take the memory of
     * an input that no step after this one reads. */
    int step;
} elt_operand;

struct elt_expr {
    elt_tier tier;
    elt_graph graph;
    elt_operand operands[ELT_MAX_OPERANDS];
    char *roles[ELT_MAX_OPERANDS];
    int outputs, tensors;

    elt_step *steps;
    int uniform_steps, step_count; /* the uniform ones come first, and run once */

    elt_link *links;
    bool is_one_chain; /* apart from its uniform steps */
    elt_spread *spreads;
    elt_c128 *cells; /* with the constants in place */
    int spread_count, cell_count, slot_count;
    uint32_t read_outputs; /* those that later steps read back, as bits */
    size_t widest;         /* element, in bytes */
    size_t traffic;        /* the bytes of one element of each array */
    size_t kernel_steps;   /* in a block */
    size_t work; /* of one element, in bytes that a plain copy moves meanwhile, very roughly */

    /* See compiled.h. */
    const elt_formula_variant *compiled;           /* from the kernel store, or NULL */
    elt_binding *first_bindings;                   /* of the steps, as the program was made */
    uint16_t input_places[ELT_EXPR_MAX_VARIABLES]; /* in the order in which steps first read them */

    struct elt_tally *tally; /* of its runs, under ELEMTUNE_RECORD; or NULL */

    struct elt_stages *stages; /* of a formula with reductions, which has no steps of its own */
};

static inline int elt_tensor_place(int tensor) { return 1 + tensor; }
static inline int elt_cell_place(const elt_expr *e, int index) { return 1 + e->tensors + index; }
static inline int elt_slot_place(const elt_expr *e, int slot) {
    return elt_cell_place(e, e->cell_count) + slot;
}

/* Makes a program of a syntax. `e` is zeroed but for its tier, and is to be freed even on failure.
 */
elt_status elt_translate(elt_syntax *syntax, const elt_variable *variables, int count,
                         elt_promotion rules, elt_expr *e);

/* The two passes after the graph. Each returns false if memory runs out. */
bool elt_order_steps(elt_expr *e);
bool elt_place_steps(elt_expr *e);
