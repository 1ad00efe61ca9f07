/* The loops that convert elements. Every cast is a short chain of hops through the native dtypes,
 * in which at most one rounds to nearest. On the way from doubles to a dtype narrower than a float,
 * one rounds to odd. */
#pragma once

#include "elemtune/plugin.h"

typedef struct {
    elt_convert convert;
    elt_dtype result;
} elt_hop;

/* The dtypes differ, and each comes with its definition. */
elt_hop elt_first_hop(elt_dtype from, const elt_dtype_def *source, elt_dtype to,
                      const elt_dtype_def *target);

/* The conversions of the built-in 16-bit dtypes. */
void elt_widen_bf16(size_t n, const void *from, void *to);
void elt_widen_f16(size_t n, const void *from, void *to);
void elt_narrow_bf16(size_t n, const void *from, void *to);
void elt_narrow_f16(size_t n, const void *from, void *to);
