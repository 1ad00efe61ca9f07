#pragma once

#include <math.h>

#include "support/random.h"

static inline double normal_noise(random_source *random, double deviation) {
    const double radius = sqrt(-2 * log(random_between(random, 1e-300, 1)));
    return deviation * radius * cos(random_between(random, 0, 2 * M_PI));
}

/* Normal; Student's with three degrees of freedom; one run in 20 up to twice as slow; and a third
 * of each run's noise carried into the next. */
typedef enum { NORMAL, HEAVY_TAILED, SPIKY, LINGERING } noise_kind;

static inline const char *noise_name(noise_kind kind) {
    return (const char *[]){"normal", "heavy-tailed", "spiky", "lingering"}[kind];
}

static inline double next_noise(random_source *random, noise_kind kind, double deviation,
                                double previous) {
    const double noise = normal_noise(random, deviation);
    if (kind == HEAVY_TAILED) {
        double squares = 0;
        for (int i = 0; i < 3; i++)
            squares += pow(normal_noise(random, 1), 2);
        return noise / sqrt(squares / 3);
    }
    if (kind == SPIKY && random_below(random, 20) == 0)
        return noise + log(random_between(random, 1.2, 2));
    return kind == LINGERING ? noise + previous / 3 : noise;
}
