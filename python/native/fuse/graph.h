/* What one call of a fused function has been asked to compute, and has not computed yet.
 *
 * A node is a number, an array, or pending: an op on other nodes. Two rules keep it right to wait.
 * The memory that a pending node reads can be written only through stand-ins, so we hear of every
 * write first. And a pending node has the shape of its pending operands, so nothing is computed
 * more often than NumPy would compute it. */
#pragma once

#include "python/native/numpy_api.h"

enum { MOST_AXES = 8, MOST_OPERANDS = 6, MOST_PENDING = 512 };
enum { SHORT_ARRAY = 4096 }; /* elements */

typedef struct {
    int ndim;
    npy_intp lengths[MOST_AXES];
} axes;

typedef struct node {
    int references;
    bool is_held; /* by a stand-in, whose reference is among them */
    PyArray_Descr *dtype;
    axes shape; /* a number has no axes */
    elt_c128 number;
    PyArrayObject *array;

    /* While it is pending. */
    PyObject *statement; /* bytes, as in "$ = exp(@0);" */
    struct node *operands[MOST_OPERANDS];
    bool is_fortran, reduces;
    bool is_temporary;    /* probably, so a pass need not store it although it is held */
    bool was_passed_over; /* by a reduction, which stores nothing */

    /* For whoever is going through the pending nodes. */
    bool is_marked;
    int users, name;
} node;

/* The fields of _fuse.decorator._Context. */
enum {
    CONTEXT_FUNCTION,
    CONTEXT_LAZY_FUNCTION,
    CONTEXT_TAKES_OUT,
    CONTEXT_KEEPS_BITS,
    CONTEXT_RULE,
    CONTEXT_REDUCTION,
    CONTEXT_PROGRAM,
    CONTEXT_IGNORES_FLAGS,
    CONTEXT_SIGHTS,
    CONTEXT_FINISH,
    CONTEXT_OTHERWISE,
    CONTEXT_HABIT,
    CONTEXT_LOG
};

typedef struct {
    PyObject *context;
    node *pending[MOST_PENDING]; /* each after its operands */
    int pending_count;
    int orphans; /* long temporaries that NumPy would have freed by now */

    /* What the call has gained so far, and in how many steps. */
    bool has_own_bits;
    double saved_bytes;
    size_t steps;
} graph;

/* The addresses that an array and all other views of its base may cover. */
typedef struct {
    const char *start, *end;
} extent;

extent extent_of(PyArrayObject *array);
static inline bool extents_meet(extent a, extent b) { return a.start < b.end && b.start < a.end; }

/* Whether it is a plain array, with elements and axes, that a formula can read where it lies. */
bool is_readable(PyObject *object);

/* Whether nothing but one reference to this array leads to its memory. */
bool is_private(PyArrayObject *array);

npy_intp size_of(const axes *s);
bool same_shape(const axes *a, const axes *b);

/* Whether it is a plain array that the node's value can be written to as it is. */
bool can_take(PyObject *object, const node *value);

/* These give a new reference, or NULL with an exception. */
node *array_node(PyArrayObject *array);
node *number_node(PyObject *number, PyArray_Descr *dtype);

/* Sets the shape and order that NumPy would give to an op on the operands of `result`. False if
 * they do not broadcast, or if that order is neither C's nor Fortran's. */
bool find_layout(node *result);

/* A copy of `model`, with references of its own to its parts. */
node *pending_node(graph *g, const node *model);

/* Takes over the array, and lets go of what the node was made from. */
void set_computed(graph *g, node *n, PyArrayObject *array);

static inline node *retain(node *n) { return n->references++, n; }
void release(graph *g, node *n);
