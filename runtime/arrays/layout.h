/* Where the elements of a call's tensors lie, once they are broadcast to one shape. */
#pragma once

#include <stdbool.h>

#include "elemtune.h"

/* Tensors are numbered with the outputs first. Axes of size 1 are left out, so no tensor whose
 * elements can be counted has more than ELT_MAX_AXES. */
enum {
    ELT_FIRST_OUTPUT,
    ELT_MAX_TENSORS = 5,   /* of an op */
    ELT_MAX_OPERANDS = 80, /* of an expression */
    ELT_MAX_AXES = 64
};

typedef struct {
    int64_t size;
    int64_t *strides; /* of each tensor, in elements */
} elt_axis;

typedef struct {
    int tensors, outputs, rank;
    char *data[ELT_MAX_OPERANDS];
    int64_t bytes[ELT_MAX_OPERANDS]; /* of an element */
    elt_dtype dtypes[ELT_MAX_OPERANDS];
    elt_axis axes[ELT_MAX_AXES];
    int64_t *room; /* its owner's, for the strides on each axis and on one at least */
} elt_layout;

/* Returns the new axis's strides, for the caller to fill in. */
int64_t *elt_add_axis(elt_layout *layout, int64_t size);

/* Moves an axis to an earlier place. */
void elt_move_axis(elt_layout *layout, int from, int to);

/* The lowest and the highest address at which an element starts. */
typedef struct {
    int64_t low, high;
} elt_span;

/* False unless each of the tensor's elements has an address. The rest needs that of all tensors. */
bool elt_measure_span(const elt_layout *layout, int tensor, elt_span *span);

/* Joins each axis from `first` on to the one before, where all tensors continue from that. */
void elt_merge_axes(elt_layout *layout, int first);

/* Pairs the same elements by the fewest axes, ordered by the first output's strides, which become
 * positive and rise. At least one axis is left. */
void elt_simplify_layout(elt_layout *layout);

/* Where strides are too tangled to tell quickly, these say yes. The tensor may stand still on the
 * axes before `first_axis`. */
bool elt_may_overlap_itself(const elt_layout *layout, int tensor, int first_axis);

/* Whether an output overlaps another tensor, unless that is an input and the very same. */
bool elt_may_clash(const elt_layout *layout, const elt_span spans[], int tensor, int other);
