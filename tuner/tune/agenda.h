/* Which entries to measure, in what order, and how carefully. */
#pragma once

#include "runtime/table.h"
#include "tuner/tune/request.h"

typedef struct {
    contest contest;
    double value; /* only the order counts, except with a workload, where it is a time */
    size_t position;
} agenda_item;

typedef struct {
    agenda_item *items; /* the most valuable first; free them */
    size_t count;
    size_t up_to_date; /* wanted, but already in the table */
} agenda;

agenda agenda_make(const tune_request *request, const elt_table *table);

/* The effort for the item at `index`, so that it and those after it fill the time that is left. */
double agenda_effort(const agenda *a, size_t index, bool by_value, double seconds_left);
