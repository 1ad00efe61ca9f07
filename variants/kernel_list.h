/* What each unit of kernels exports: data only, so that registering runs no ISA-specific code. */
#pragma once

#include "elemtune/plugin.h"

/* A flag of built-in variants alone. Such a kernel does no floating-point arithmetic, so its calls
 * need not read the floating-point mode, which is slow. */
enum { ELT_VARIANT_MOVES_BITS = 1 << 29 };

typedef struct {
    const elt_variant_def *variants; /* those without a kernel are to be skipped */
    size_t count;
    uint32_t revision; /* of them all: a hash of the unit's sources */
} elt_kernel_list;
