/* What `elemtune verify` prints. */
#pragma once

#include "verify/checker.h"

typedef struct {
    verification check;
    verdict *verdicts;
} cell_report;

/* A row for each algorithm, and under it a line for each variant that failed. */
void print_table_head(void);
void print_table_rows(const cell_report *cell);

/* An object for each variant. */
void print_verdicts_as_json(const cell_report *cells, size_t count);

/* The support matrix with the largest errors, and the inputs that show them. */
void print_verdicts_as_markdown(const cell_report *cells, size_t count);

/* A variant that did not pass is one or the other; see misses.h. One that serves is wrong. */
bool misses_as_expected(const cell_report *cell, size_t v);
bool is_wrong(const cell_report *cell, size_t v);
