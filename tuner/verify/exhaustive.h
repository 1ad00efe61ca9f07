/* The sweep of all 2^32 inputs of a unary f32 op, in shares that threads can take. */
#pragma once

#include "tuner/verify/checker.h"

/* Each share is half a binade, with both signs. */
enum { EXHAUSTIVE_SHARES = 512 };

bool can_sweep_exhaustively(const trial *t);

/* Sweeps one variant of each algorithm on each ISA. The others' verdicts stay empty. */
void sweep_exhaustively(const trial *t, size_t share, verdict verdicts[]);
