/* The calls of each class in CLASSES, which the includer defines. */
#pragma once

#include <string.h>

#include "mvec/classes.h"

#define DEFINE_CALLS(class, ...)                                                                   \
    CLASS_FUNCTION(class, elt_##class##_by_libm, ) {                                               \
        (*f->by_libm)(sizeof a, &a, &b, second);                                                   \
        return a;                                                                                  \
    }                                                                                              \
    void elt_map_##class(const elt_vector_function *f, size_t bytes, const char *a, const char *b, \
                         char *out, char *second) {                                                \
        for (size_t at = 0; at < bytes; at += sizeof(class##_register)) {                          \
            class##_register x, y;                                                                 \
            memcpy(&x, a + at, sizeof x);                                                          \
            memcpy(&y, b + at, sizeof y);                                                          \
            x = elt_call_##class(x, y, second + at, f);                                            \
            memcpy(out + at, &x, sizeof x);                                                        \
        }                                                                                          \
    }
CLASSES(DEFINE_CALLS, DEFINE_CALLS)
