/* `elemtune tune --kernel`: try the default, search, confirm, and write. */
#pragma once

#include "tuner/tune/request.h"

typedef struct {
    const char *description, *workload; /* paths; the second may be NULL */
    size_t trials;                      /* or 0 for no limit */
    double start;                       /* of the command, by shim_now */
} kernel_request;

/* Of the request it heeds the shard, `fresh`, the limits and the output. */
exit_code tune_kernel(const tune_request *request, kernel_request given);
