/* The gate on two revisions of a user's kernel. */
#pragma once

#include "gate/verdict/comparison.h"

bool is_kernel_description(const char *path);

/* The comparison's base and head are two descriptions. On failure it has said why. */
bool compare_kernels(double budget_seconds, comparison *c);
