/* A fence is a run of marked bytes beside an array, which a kernel must leave as they are. */
#pragma once

#include <stdbool.h>
#include <string.h>

enum { UNWRITTEN = 0xa5 };

static inline bool is_unwritten(const void *fence, size_t bytes) {
    const unsigned char *at = fence;
    return *at == UNWRITTEN && memcmp(at, at + 1, bytes - 1) == 0;
}
