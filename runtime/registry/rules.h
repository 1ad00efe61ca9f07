/* What follows from the definitions: error bounds, and which variant may serve. */
#pragma once

#include "runtime/registry/signature.h"

static inline bool elt_is_float(const elt_dtype_def *dtype) {
    return dtype->kind == ELT_KIND_REAL || dtype->kind == ELT_KIND_COMPLEX;
}

/* Whether the machine computes in it: f32, f64, c64 or c128. */
static inline bool elt_is_native(const elt_dtype_def *dtype) {
    return elt_is_float(dtype) && !dtype->compute;
}

static inline bool elt_is_reduction(elt_op op) {
    return elt_op_entry(op)->traits & ELT_TRAIT_ON_ROWS;
}

/* Whether n elements give n results, as they do for all ops but the reductions to one. */
static inline bool elt_gives_rows(elt_op op) {
    return !(elt_op_entry(op)->traits & ELT_TRAIT_ONE_RESULT);
}
static inline size_t elt_results_of_row(elt_op op, size_t n) { return elt_gives_rows(op) ? n : 1; }

static inline bool elt_is_weight(elt_op op, uint32_t input) {
    return input > 0 && elt_op_entry(op)->traits & ELT_TRAIT_TAKES_WEIGHTS;
}

/* The cell's largest error in ULPs; 0.5 means correctly rounded. */
double elt_max_ulp(elt_op op, elt_dtype dtype, elt_tier tier);

/* Whether this CPU, within ELEMTUNE_ISA, can run it. Device variants are not for the CPU. */
bool elt_variant_runs_here(const elt_variant *v);

static inline bool elt_variant_offloads(const elt_variant *v) {
    return v->def.flags & ELT_VARIANT_OFFLOADS;
}

/* Whether calls for that device may use it. */
bool elt_variant_runs_on(const elt_variant *v, elt_device device);

/* Whether it meets the tier's promise and no plugin has replaced it. */
bool elt_variant_serves(const elt_variant *v, elt_tier tier);

/* Whether two variants of a cell promise the same bits, and so may share a plan. */
bool elt_same_bits(const elt_variant *a, const elt_variant *b);

/* Names as tables and flags spell them. The lookups ignore case, and give false for no match. */
const char *elt_tier_name(elt_tier tier);
bool elt_tier_named(const char *name, elt_tier *tier);
const char *elt_device_name(elt_device device);

/* Of one element of its first output. */
static inline size_t elt_output_bytes(const elt_variant *v) {
    return elt_dtype_info(elt_kernel_result(v->def.op, v->def.dtype))->bytes;
}

static inline bool elt_is_swept(const elt_variant *v) { return v->def.flags & ELT_VARIANT_SWEPT; }

/* A combination of a sweep, other than the one that its author named as the default. */
static inline bool elt_is_swept_rival(const elt_variant *v) {
    return elt_is_swept(v) && v->def.flags & ELT_VARIANT_RIVAL;
}
