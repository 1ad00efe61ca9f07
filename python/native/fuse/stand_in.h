/* The Python type of stand-ins, which passes for numpy.ndarray. */
#pragma once

#include "python/native/numpy_api.h"

/* Makes the type on first use. False, with no exception, if the program has no NumPy whose arrays
 * a stand-in can turn into. */
bool has_stand_in_type(void);
