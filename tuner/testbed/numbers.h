/* The elements of a harness's arrays, in any dtype. All of this is pure. */
#pragma once

#include <stdbool.h>

#include "elemtune/trial.h"

void draw_uniform(const elt_array_request *request, uint64_t seed, void *data);

/* Floats get a NaN. An integer's poison is also a number that a kernel may mean, so there are two.
 */
unsigned char poison_byte(elt_dtype dtype, bool is_second);

/* Among the elements that are finite and not poison, or -1 if there are none. */
double largest_magnitude(elt_dtype dtype, const void *data, size_t count, unsigned char poison);

/* NULL if all elements agree to within the tolerance times `largest`. A NaN agrees with any other,
 * and poison with poison alone. Otherwise words on the first that does not, to release with free.
 */
char *describe_mismatch(const elt_array_request *request, const void *found, const void *expected,
                        double largest, unsigned char poison);
