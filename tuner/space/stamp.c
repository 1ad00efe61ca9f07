#include "tuner/space/stamp.h"

/* FNV-1a. */
uint32_t stamp_of(const void *data, size_t bytes) {
    uint32_t stamp = 2166136261u;
    for (size_t i = 0; i < bytes; i++)
        stamp = (stamp ^ ((const unsigned char *)data)[i]) * 16777619u;
    return stamp;
}
