/* Which steps of a program can be compiled, and which of them go into one loop. */
#pragma once

#include "expr/compiled.h"

/* A unit of C has one width of lane, and the shapes of either real or complex math. */
typedef enum {
    UNIT_real_f32,
    UNIT_real_f64,
    UNIT_parts_c64,
    UNIT_complex_c64,
    UNIT_parts_c128,
    UNITS,
    UNIT_complex_c128 = UNIT_parts_c128
} unit_kind;

typedef struct {
    elt_dtype lanes;
    int precision;
    const char *codec, *shapes; /* as in cmake/Kernels.cmake */
} unit_def;
extern const unit_def unit_defs[UNITS];

/* A list of rows in variants/math. */
typedef struct {
    const elt_kernel_list *kernels;
    unit_kind unit;
    const char *header, *rows;
} math_list;

/* The list that has the variant's algorithm for the widest ISA, or NULL. */
const math_list *math_of(const elt_variant *v);

/* "ADD" for an op that variants/formula/values.h has, or NULL if the step needs its variant's math.
 */
const char *exact_op_of(const elt_expr *e, int at);

typedef struct {
    int first, end; /* steps */
    unit_kind unit;
} part_range;

/* Cuts the program into parts, each with at most so many ops that are not exact, and returns their
 * number. Steps that cannot be compiled lie between them. `parts` has room for one a step. */
size_t cut_into_parts(const elt_expr *e, int most_kernels, part_range *parts);

/* What passes into and out of a part. */
typedef struct {
    uint16_t place; /* or 0 if the node does neither */
    bool is_output;
    bool is_sign; /* a condition, in the form in which chains pass them on */
    int bytes;    /* of an element */
} port;

/* One for each node. Release them with free. */
port *ports_of(const elt_expr *e, part_range part);
