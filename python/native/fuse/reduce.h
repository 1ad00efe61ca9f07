/* Reduces a pending array in the pass that computes it, so that it is never written out. */
#pragma once

#include "python/native/fuse/record.h"

/* NULL, with or without an exception, if the call is no such reduction. */
PyObject *try_reduction(trace *t, const request *q);
