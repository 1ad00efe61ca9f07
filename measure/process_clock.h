/* Counts the time in which another process had the chance to work. Time for which it was stopped or
 * waited for a CPU is not its fault, and is left out. */
#pragma once

#include <sys/types.h>

typedef struct {
    pid_t process;
    double cpu_seconds; /* at the last reading */
} process_clock;

/* How much counts of the `waited` seconds since the last reading. */
double process_clock_advance(process_clock *clock, double waited);
