/* Which entries to measure, in what order, and how carefully. */
#pragma once

#include "tuner/store/table_file.h"
#include "tuner/tune/request.h"

typedef struct {
    entry_key key;
    double value;          /* only the order counts, except with a workload, where it is a time */
    double bulk;           /* what it costs to measure, compared with others */
    provenance provenance; /* that its entry will have */
    size_t position;
} agenda_item;

/* An entry that is up to date, if the variants that it left out really are faulty. */
typedef struct {
    entry_key key;
    size_t left_out;
    elt_plan plan;
} doubt;

typedef struct {
    agenda_item *items; /* the most valuable first */
    size_t count;
    size_t up_to_date; /* wanted, but already in the table */
    doubt *doubts;     /* among those */
    size_t doubt_count;
    bool by_value; /* time is shared by value rather than evenly */
    double work_done, seconds_spent;
} agenda;

agenda agenda_make(const tune_request *request, const elt_table *table);
void agenda_free(agenda *a);

/* A check can be spoilt by what else is in the process. This repeats it for the doubts, until one
 * comes out otherwise, and adds that entry to the items. False if none does. */
bool agenda_reopen(agenda *a, const tune_request *request, isolation_limits limits);

/* The effort for the item at `index`, so that it and those after it fill the time that is left.
 * If that is infinite, they aim to end a full tune in a minute and a half. */
double agenda_effort(const agenda *a, size_t index, double seconds_left);

/* Learns this machine's pace from an item that is done. */
void agenda_spent(agenda *a, size_t index, double effort, double seconds);
