/* A small seeded generator (SplitMix64), so that inputs and orders repeat from run to run. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state; /* any value is a good seed */
} random_source;

uint64_t random_bits(random_source *source);
double random_between(random_source *source, double low, double high);
size_t random_below(random_source *source, size_t limit);
void random_shuffle(random_source *source, size_t *items, size_t count);
