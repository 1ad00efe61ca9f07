/* For one of the program's own kernels, the variant of each shape that it has been asked for, and
 * how often. Slots are only ever added, so readers need no lock. */
#pragma once

#include <jansson.h>
#include <stdatomic.h>

#include "runtime/table/shape.h"

enum {
    ELT_SHAPE_SLOT_BITS = 14,
    ELT_SHAPE_SLOTS = 1 << ELT_SHAPE_SLOT_BITS,
    ELT_SHAPE_PROBES = 16
};

typedef struct {
    _Atomic(elt_function) variant; /* NULL while the slot is free; it is set after the shape */
    _Atomic uint64_t calls;        /* that ELEMTUNE_RECORD has yet to save */
    elt_shape shape;
} elt_shape_slot;

typedef struct elt_shape_cache {
    elt_shape_slot slots[ELT_SHAPE_SLOTS + ELT_SHAPE_PROBES];
    const char *kernel;
    struct elt_shape_cache *next;
} elt_shape_cache;

/* The slot that has the shape, with its variant; or a free one, with NULL; or no slot at all. */
static inline elt_shape_slot *elt_find_shape(elt_shape_cache *cache, const size_t *shape,
                                             size_t sizes, elt_function *variant) {
    uint64_t hash = 0;
    for (size_t i = 0; i < sizes; i++)
        hash = ((hash << 21 | hash >> 43) + shape[i]) * 0x9e3779b97f4a7c15;
    elt_shape_slot *slot = &cache->slots[hash >> (64 - ELT_SHAPE_SLOT_BITS)];
    for (const elt_shape_slot *end = slot + ELT_SHAPE_PROBES; slot < end; slot++) {
        size_t same = 0;
        if (!(*variant = atomic_load_explicit(&slot->variant, memory_order_acquire)))
            return slot;
        while (same < sizes && slot->shape.size[same] == shape[same])
            same++;
        if (same == sizes)
            return slot;
    }
    *variant = NULL;
    return NULL;
}

#define ELT_FOR_EACH_SHAPE(slot, cache)                                      \
    for (elt_shape_slot *slot = (cache)->slots;                              \
         slot < (cache)->slots + ELT_SHAPE_SLOTS + ELT_SHAPE_PROBES; slot++) \
        if (slot->variant)

/* It lasts as long as the process, and takes memory only for the pages in use. NULL if there is
 * none to be had. The caller holds the lock. */
elt_shape_cache *elt_new_shape_cache(const char *kernel);

/* Moves the calls of every cache into this list of a workload's record, or with NULL forgets them.
 */
#define ELT_KERNEL_LIST "kernels"
void elt_take_shape_counts(json_t *record);
