/* A sweep looks for the cheapest combination that is accurate enough, so some of its combinations
 * are meant to miss the op's bound. That is no fault, unlike any other failure. */
#pragma once

#include "verify/verify.h"

/* Whether variant `v` of those that were checked together is such a combination. It is not if it is
 * the sweep's default, which serves unchecked, or if none of its sweep passed. */
bool is_expected_miss(const elt_variant *const variants[], const verdict verdicts[], size_t count,
                      size_t v);
