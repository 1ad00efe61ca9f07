/* Which calls the vector kernel can take, and where their packets lie. */
#pragma once

#include "cuda/kernels.h"

/* Fills in `args->packets` from the rest of `args`. False if the layout rules packets out. */
bool find_packets(const elt_signature *signature, kernel_args *args);
