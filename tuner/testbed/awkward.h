/* Shapes at which tiles, vectors and unrolled loops go wrong. */
#pragma once

#include "tuner/description/shapes.h"

/* Ones, primes, and the shape with one more and one less. None is much more work than the shape. */
shape_list awkward_shapes(const elt_shape *shape);
