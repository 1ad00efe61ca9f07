/* The shapes of users' kernels. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <string.h>

#include "elemtune/tunable.h"
#include "runtime/base/hash.h"

/* Each size is 1 or more, and those that the kernel does not have are 0. */
typedef struct {
    size_t size[ELT_MAX_SIZES];
} elt_shape;

#define ELT_LARGEST_SIZE 0x1p53 /* that JSON holds exactly */

static inline bool elt_same_shape(const elt_shape *a, const elt_shape *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static inline size_t elt_shape_rank(const elt_shape *shape) {
    size_t rank = 0;
    while (rank < ELT_MAX_SIZES && shape->size[rank])
        rank++;
    return rank;
}

/* An array of its sizes. */
json_t *elt_shape_json(const elt_shape *shape);
bool elt_shape_from_json(const json_t *json, elt_shape *shape);

/* A variant's key in the kernel store. Its object has a constant elt_function of this name. */
#define ELT_VARIANT_SYMBOL "elt_stored_variant"
static inline uint64_t elt_variant_key(uint64_t code, const char *variant) {
    return elt_hash_bytes(code, variant, strlen(variant));
}
