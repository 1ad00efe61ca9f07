#pragma once

#include "elemtune.h"

/* Sets what elt_last_error returns on this thread, and returns `status`. The arguments may
 * include elt_last_error() itself, to put a cause in context. */
elt_status elt_fail(elt_status status, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));

/* Counts the runs, on any thread, that failed when they may have written part of an output. */
extern _Atomic unsigned elt_spoilt_runs;

/* Looks an op or a dtype up by name, and fails if it is not registered. */
elt_status elt_found(const char *kind, const char *name, int32_t (*named)(const char *),
                     int32_t *id);
