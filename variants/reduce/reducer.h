/* What the runtime sees of a reduction's kernels.
 *
 * A reduction takes a batch of rows through one or two passes. A pass totals a term of each
 * element, and concludes some facts about each row from its total. The next pass starts from those.
 * The result is either a fact, or a row that is written from the elements and the facts. */
#pragma once

#include <stdbool.h>

#include "elemtune/plugin.h"

enum {
    ELT_BATCH_ROWS = 256,    /* at most */
    ELT_TOTALS_ROWS = 16,    /* in an elt_totals */
    ELT_PANEL_MULTIPLE = 64, /* of elements, in a panel that another goes on from */
    ELT_CARRIED_BYTES = 320, /* for each row, in whole ELT_TOTALS_ROWS */
    ELT_ALIGNED_ROW = 256,   /* from this length on, rows are written in aligned vectors */
    ELT_NEAR_BYTES = 8192,   /* how far ahead a loop that is bound by memory asks for it */
    ELT_FACTS = 6,
    ELT_RESULT = 0 /* among them */
};

/* Two sums of two words, or a maximum. */
typedef struct {
    _Alignas(64) union {
        float f32[ELT_TOTALS_ROWS];
        double f64[ELT_TOTALS_ROWS];
    } words[4];
} elt_totals;

typedef struct {
    _Alignas(64) union {
        float f32[2 * ELT_BATCH_ROWS];
        double f64[ELT_BATCH_ROWS];
    } at[ELT_FACTS];
} elt_facts;

/* Contiguous lines, `step` bytes apart. An operand that is left out has no data. */
typedef struct {
    char *data;
    ptrdiff_t step;
} elt_lines;

/* The same n elements of each row of a batch. */
typedef struct {
    size_t rows, n;
    bool is_across; /* a line has one element of each row, as in a reduction down columns */
    bool is_bf16;   /* along rows: the elements and the results, but not weights or kept terms */
    bool streams;   /* along rows: the results may be written past the cache */
    elt_lines in[ELT_MAX_INPUTS], out;

    /* The bytes to memory that will be wanted later: from the first input in a pass, and from the
     * output in writing. */
    ptrdiff_t ahead;
    const elt_facts *facts;

    /* Unless the panel both begins and ends its totals, they wait in `carried`. So they do for any
     * panel that lies across. */
    bool begins, ends;
    void *carried;
    elt_totals *totals;
} elt_panel;

typedef struct {
    size_t rows, n; /* n is the length of a whole row */
    const elt_totals *totals;
    const elt_params *params;
    bool may_repeat;
} elt_batch;

typedef struct {
    void (*total)(const elt_panel *p);
    void (*join)(size_t rows, elt_totals *totals, const elt_totals *later);
    /* True if the pass must be repeated, on the new facts. That changes no row that was settled. */
    bool (*conclude)(const elt_batch *batch, elt_facts *facts);
} elt_pass;

typedef struct {
    elt_pass passes[2];                           /* the second may be absent */
    void (*write)(const elt_panel *p);            /* NULL if the result is a fact */
    void (*start)(size_t rows, elt_facts *facts); /* may be NULL */
    bool keeps_terms; /* the last pass puts them in `out`, where `write` reads them */
} elt_reducer;

/* What each unit exports. */
typedef struct {
    elt_isa isa;
    elt_dtype dtype;
    const char *names[2]; /* of the variants that take rows as they lie, and that turn them */
    uint32_t revision;
    const elt_reducer *by_op;
} elt_reducer_list;
