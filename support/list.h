/* Arrays that grow one item at a time, and the loop over any array. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

/* Returns `items`, moved if need be to have room for one more than `count`. They start as NULL. */
static inline void *make_room(void *items, size_t count, size_t size) {
    if (count & (count - 1)) /* the capacity doubles at each power of two */
        return items;
    void *larger = allocate(count ? 2 * count : 1, size);
    if (count)
        memcpy(larger, items, count * size);
    free(items);
    return larger;
}

/* Points `item` at each one in turn. An empty array may be NULL, to which C cannot add even 0. */
#define FOR_EACH(type, item, items, count) \
    for (type *item = (items); (count) && item < (items) + (count); item++)
