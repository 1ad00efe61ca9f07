/* What each file of kernels exports: data only, so that registering runs no ISA-specific code.
 * The build names it KERNEL_LIST, and gives KERNEL_REVISION a hash of its sources. */
#pragma once

#include "elemtune/plugin.h"

typedef struct {
    const elt_variant_def *variants;
    size_t count;
} elt_kernel_list;
