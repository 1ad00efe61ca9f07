#pragma once

#include "elemtune.h"

/* Sets what elt_last_error returns on this thread, and returns `status`. The arguments may
 * include elt_last_error() itself, to put a cause in context. */
elt_status elt_fail(elt_status status, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));
