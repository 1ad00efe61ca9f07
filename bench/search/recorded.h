/* A space that was timed in full. Its file has columns apart by tabs: a header that names the knobs
 * and the time, then a row for each setting, whose last column is its time or "failed". */
#pragma once

#include "tuner/space/space.h"

typedef struct {
    setting_id setting;
    size_t number; /* counted from 0 below the header, without blank lines */
    double time;
} recorded_row;

typedef struct {
    knob_space space;
    recorded_row *rows; /* in the order of the space's settings */
} recorded_space;

/* Gives NULL, or a message to release with free. Release the space in either case. */
char *recorded_read(recorded_space *recorded, const char *path);
void recorded_release(recorded_space *recorded);
