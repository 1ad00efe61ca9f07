/* Cuts a layout into tiles, and goes from one to the next.
 *
 * Where rows are long and run with every tensor's grain, a tile is a piece of one row. Where they
 * are short, or cut across a transposed tensor, it is a box on the first few axes, so that a step
 * has enough to do and each cache line is fetched once. */
#pragma once

#include "runtime/arrays/layout.h"
#include "runtime/base/strided.h"

enum { ELT_LINE_BYTES = 64 }; /* of the cache */

static inline size_t elt_whole_lines(size_t bytes) {
    return (bytes + ELT_LINE_BYTES - 1) / ELT_LINE_BYTES * ELT_LINE_BYTES;
}

typedef struct {
    const elt_layout *layout;
    int axes;     /* that a tile spans: 1 for a piece of a row */
    int64_t area; /* the elements of a whole tile */
    size_t end;   /* of the range of all tiles, which counts elements, and each box as whole */
    int64_t aligns_from; /* a row this long has a short first piece, which ends a cache line */
    int64_t sides[ELT_MAX_AXES]; /* of a whole box */
    int listed_axes; /* its first ones, if they are so short that a copy goes by a list */
    int64_t listed;  /* the elements on those, or 0 */
} elt_tiling;

/* Each tile is a whole row, until the caller lessens the area. */
void elt_cut_rows(elt_tiling *t, const elt_layout *layout);

/* Goes on from rows to boxes, if those suit the layout better, and may then reorder its axes, of
 * which there are at least two. Listed axes halve the area, to leave room for their lists. */
void elt_cut_boxes(elt_tiling *t, elt_layout *layout, int64_t most_area, int64_t most_listed);

/* How far apart the tensor's elements in a box all lie, row after row. */
#define ELT_NO_STRIDE INT64_MIN
int64_t elt_stride_in_box(const elt_tiling *t, int tensor);

/* Says where the tensor has the elements of the listed axes. */
void elt_list_pairings(const elt_tiling *t, int tensor, elt_pairing *list);

typedef struct {
    const elt_tiling *tiling;
    int64_t left;     /* of the range, after this tile */
    int64_t count;    /* of its elements */
    bool is_reshaped; /* its sides are not those of the tile before */
    int64_t place[ELT_MAX_AXES], sides[ELT_MAX_AXES];
    char *origins[ELT_MAX_OPERANDS]; /* its first element in each tensor */
} elt_tile;

/* Goes to just before the first tile of a range. A box goes with its first element. */
void elt_seek_tile(elt_tile *tile, const elt_tiling *t, size_t first, size_t count);
bool elt_next_tile(elt_tile *tile);

/* Copies what starts at `own` and lies on a box's first `axes`: from an input to a contiguous
 * buffer, or from such a buffer to an output. Returns the rest of the buffer. */
char *elt_copy_box(const elt_tile *tile, int tensor, int axes, char *own, char *buffer,
                   const elt_pairing *list);
