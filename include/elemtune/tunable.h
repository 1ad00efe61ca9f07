/* What stands behind NAME_for. Programs include the generated NAME_tuned.h instead of this. */
#ifndef ELEMTUNE_TUNABLE_H
#define ELEMTUNE_TUNABLE_H

#include "elemtune.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { ELT_MAX_SIZES = 6 };

/* A function of any type, to be cast back to its own before it is called. */
typedef void (*elt_function)(void);

/* A kernel of the program's own, as its build describes it. */
typedef struct elt_tunable {
    const char *name;
    uint64_t code;  /* a hash of all that went into its code */
    uint32_t sizes; /* in a shape */
    elt_device device;
    elt_function by_default;
    void *state; /* the library's; it starts as NULL */
} elt_tunable;

/* The variant that the tuner chose for this shape, or else the default. It cannot fail. */
ELT_API elt_function elt_variant_for(elt_tunable *kernel, const size_t *shape);

#ifdef __cplusplus
}
#endif

#endif
