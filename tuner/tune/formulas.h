#pragma once

#include "tuner/formulas/formula.h"
#include "tuner/tune/request.h"

/* Compiles, checks and races each, the costliest first, and puts the winners in the kernel store.
 * The tables in use must be those that programs will have. */
exit_code tune_formulas(const tune_request *request, const formula *formulas, size_t count);
