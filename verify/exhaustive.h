/* The scan of all 2^32 inputs of a unary f32 op, in shares that threads can take. */
#pragma once

#include "verify/checker.h"

/* Each share is half a binade, with both signs. */
enum { EXHAUSTIVE_SHARES = 512 };

bool can_check_exhaustively(const verification *t);

/* Scans one variant of each algorithm on each ISA. The others' verdicts stay empty. */
void check_exhaustively(const verification *t, size_t share, verdict verdicts[]);
