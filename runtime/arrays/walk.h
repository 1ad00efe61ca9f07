/* The one way to walk arrays. It shows a layout's tensors to a step a tile at a time, each as a
 * contiguous, aligned array of the dtype that the step works in. Those that are not such arrays
 * pass through buffers. The caller owns the loop, and a thread's range goes:
 *
 *     elt_start_walker(&walker, &walk, first, count, scratch, arrays);
 *     while ((n = elt_load_tile(&walker)) > 0) {
 *         ... the step, on n elements of `arrays` ...
 *         elt_store_tile(&walker);
 *     }
 *
 * So a step can carry partial results from tile to tile, and combine them when the loop ends. */
#pragma once

#include "runtime/arrays/tiles.h"

enum { ELT_WHOLE_VECTORS = 64 }; /* elements that fill whole vectors of any dtype */

/* Rounds a length down to those, if it has as many, and up to one element. */
static inline int64_t elt_whole_vectors(int64_t n) {
    return n > ELT_WHOLE_VECTORS ? n - n % ELT_WHOLE_VECTORS : n + !n;
}

/* How a step gets at a tensor. */
typedef enum {
    ELT_IN_PLACE, /* in its own memory */
    ELT_UNREAD,   /* not at all, or only at its first element as it is */
    ELT_REPEATED, /* it has one value in a tile, which a buffer holds over and over */
    ELT_PACKED,   /* each tile is copied or cast, to or from a buffer */
    ELT_SHARED    /* tensor 0 or 1 is packed, and its buffer is the array of the other */
} elt_access;

typedef struct {
    elt_dtype dtype; /* that the step works in */
    int32_t bytes;   /* of such an element */
    elt_access access;

    bool is_contiguous;   /* and aligned, in each tile */
    bool is_boxed;        /* no one stride leads through a tile */
    int32_t buffer, list; /* offsets in the scratch memory */
} elt_walk_operand;

typedef struct {
    int64_t room;       /* about how many bytes a tile's buffers may take, the step's included */
    int64_t step_bytes; /* that the step's own take for each element */
    int64_t longest;    /* tile that passes through buffers */
    int64_t longest_direct; /* one that does not */
    int64_t scalar_bytes;   /* if not 0, the step needs a repeated input for no more than these */
} elt_walk_limits;

typedef struct {
    elt_tiling tiling;
    elt_walk_operand operands[ELT_MAX_OPERANDS];
    int64_t scalar_bytes;
    bool is_uniform;      /* a tile has one value of each input, so the step computes one element */
    size_t scratch_bytes; /* that a walker needs; they start with a spare buffer, for casts */
} elt_walk;

/* The caller has set each operand's dtype, bytes and access. Where that is ELT_IN_PLACE, the plan
 * takes the cheapest that will do. It may reorder the layout's axes, and reads no element. */
void elt_plan_walk(elt_walk *w, elt_layout *layout, const elt_walk_limits *limits);

/* One thread's way through a range of the tiling. */
typedef struct {
    const elt_walk *walk;
    char *scratch, **arrays;
    elt_tile tile;
    const char *loaded[ELT_MAX_OPERANDS]; /* the origin of what each input's buffer holds */
} elt_walker;

/* `scratch` starts a cache line, and `arrays` gets a pointer for each tensor. */
void elt_start_walker(elt_walker *walker, const elt_walk *w, size_t first, size_t count,
                      char *scratch, char **arrays);

/* Goes to the next tile, and returns how many elements to compute: 0 at the end. */
size_t elt_load_tile(elt_walker *walker);
void elt_store_tile(const elt_walker *walker);
