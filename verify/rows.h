/* Checks the variants of a reduction, on rows of many lengths and kinds. */
#pragma once

#include "verify/checker.h"

/* `samples` counts elements. The verdicts have been started. */
void verify_rows(const verification *t, size_t samples, uint64_t seed, verdict verdicts[]);
