#pragma once

#include <math.h>

#include "support/random.h"

static inline double normal_noise(random_source *random, double deviation) {
    const double radius = sqrt(-2 * log(random_between(random, 1e-300, 1)));
    return deviation * radius * cos(random_between(random, 0, 2 * M_PI));
}
