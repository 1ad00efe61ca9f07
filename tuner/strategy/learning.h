/* Learns from scores which traits of which knobs matter, and how noisy the scores are. */
#pragma once

#include "tuner/strategy/likeness.h"

/* Sets the weights and the noise to the likeliest ones, whatever they were. */
void likeness_learn(likeness *l, const setting_id *settings, const double *scores, size_t count);
