/* Real numbers at which elementary functions tend to go wrong, from a format's limits. */
#pragma once

#include "runtime/registry/registry.h"
#include "support/random.h"

/* Of either sign and any magnitude. It may still need rounding to the format. */
double hard_number(const elt_dtype_def *format, random_source *source);

/* x moved by a number of ULPs that is most often small. */
double near(const elt_dtype_def *format, random_source *source, double x);
