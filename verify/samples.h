/* Inputs to check a cell on. Each function fills one array for each of the op's operands. */
#pragma once

#include "support/random.h"
#include "verify/subject.h"

/* Every combination of zeros, infinities, NaN and the format's limits. Returns their number. */
enum { MAX_SPECIAL_SAMPLES = 4096 };
size_t special_samples(const subject *s, void *const arrays[]);

/* All magnitudes and the hard regions, mixed. */
void hard_samples(const subject *s, random_source *source, size_t n, void *const arrays[]);

/* From the op's typical range, where no lane should be rare. */
void typical_samples(const subject *s, random_source *source, size_t n, void *const arrays[]);

/* The special samples, and then n / 2 hard and n / 2 typical ones, which depend on the cell alone.
 * Returns their number. */
size_t varied_samples(const subject *s, size_t n, void *const arrays[]);

/* Whether the op is unary and its dtype has 16 bits or fewer. If so every_sample gives all of its
 * inputs, and returns their number. */
enum { MAX_EVERY_SAMPLE = 1 << 16 };
bool has_few_inputs(const subject *s);
size_t every_sample(const subject *s, void *const arrays[]);
