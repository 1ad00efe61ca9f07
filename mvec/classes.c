#include "mvec/classes.h"

#define DEFINE_BY_LIBM(class, type, isa, target)           \
    CLASS_FUNCTION(class, elt_##class##_by_libm, target) { \
        (*f->by_libm)(sizeof a, &a, &b, second);           \
        return a;                                          \
    }
VECTOR_CLASSES(DEFINE_BY_LIBM, DEFINE_BY_LIBM)
