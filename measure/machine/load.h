/* Whether other programs are competing for our CPUs. */
#pragma once

#include <stdbool.h>

/* Running totals, in seconds, over the CPUs in our affinity. */
typedef struct {
    double available, busy;
    double ours; /* with the children that have ended */
} load_reading;

load_reading load_read(void);

/* The share of those CPUs' time that went to others; 0 if the span is too short to tell. */
double load_of_others(load_reading before, load_reading after);

/* Warns on stderr, once, if that share has been enough to spoil timings. */
void load_warn_if_busy(load_reading since, const char *advice);
