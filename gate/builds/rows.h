/* Finds what two builds have in common to be measured, and what came, went or changed hands. */
#pragma once

#include "cells/awkward.h"
#include "gate/builds/library.h"
#include "gate/verdict/comparison.h"

enum { SMALL_SIZE = 16, IN_CACHE_SIZE = 2048, LARGEST_TIMED_SIZE = 1 << 16 };

/* One row of the comparison. Those of a cell are neighbours. */
typedef struct {
    cell cell; /* by this command's ids */
    elt_tier tier;
    const char *formula; /* or NULL for a call of the op */
    const char *pin;     /* or NULL for the dispatched path */
    const char *variant; /* what HEAD runs */
    const char *was;     /* what BASE dispatches to; NULL if pinned */
    bool used;           /* whether HEAD dispatches to it, in any tier and at any size */
    input_case inputs;
    size_t n, iterations;
    char *name;
} build_row;

typedef struct {
    build_row *rows;
    size_t count;
} row_list;

row_list find_rows(const library libs[2], const selection *chosen, comparison *c);
void row_list_add(row_list *list, build_row row);
void row_list_free(row_list *list);

bool is_chosen(const selection *chosen, cell c);

/* Exits with the library's last error. */
_Noreturn void row_give_up(const build_row *row, const library *lib);

/* As library_aim, for what find_rows found possible. Exits if it is not. */
elt_call row_aim(const build_row *row, const library *lib);

/* Exits if the call fails. */
void row_apply(const build_row *row, const library *lib, const elt_call *call);
