/* Which variants are tested, and how one is run. No other test file knows. */
#pragma once

#include "verify/verify.h"

/* Those that run here. Once ELEMTUNE_PLUGINS has loaded any, only the plugins' own. */
bool is_under_test(const elt_variant *v);

/* Runs a variant on a call's arrays, of any stride and dtype. Its params are as kernels expect. */
elt_status run_call(const elt_variant *v, const elt_call *call);

/* The same on contiguous arrays of the variant's own dtypes. */
extern const variant_runner runner;
