/* Makes a variant of each op of the op list, for the float dtype that includes this last. */
#pragma once

#include "scalar/row.h"

#ifdef COMPLEX_NUMBERS
typedef struct {
    part re, im;
} element;

static inline number load(element z) { return complex_of(widen(z.re), widen(z.im)); }
static inline element store(number z) { return (element){narrow(creal(z)), narrow(cimag(z))}; }
#else
typedef part element;

static inline number load(element x) { return widen(x); }
static inline element store(number x) { return narrow(x); }
#endif

static inline lifted lift(wide_complex z) { return (lifted){creal(z), cimag(z)}; }

#define KERNEL_MAP(name, f) SCALAR_KERNEL(name, element, element, store(f(load(first[i]))))
#define KERNEL_PART(name, f) SCALAR_KERNEL(name, element, part, narrow(f(load(first[i]))))
#define KERNEL_LIFT(name, f) SCALAR_KERNEL(name, element, lifted, lift(f(load(first[i]))))
#define KERNEL_FILL(name, f) SCALAR_KERNEL(name, element, element, *(const element *)params)
#define KERNEL_BINARY(name, f) \
    SCALAR_KERNEL(name, element, element, store(f(load(first[i]), load(second[i]))))
#define KERNEL_REPLACE(name, f) \
    SCALAR_KERNEL(name, element, element, store(f(load(first[i]), params)))

#define DEFINE_OP(ID, name, form, trait, ...) IF_##trait(KERNEL_##form(name##_kernel, op_##name))
#define LIST_OP(ID, name, form, trait, ...) \
    IF_##trait(SCALAR_VARIANT(ELT_OP_##ID, DTYPE, name##_kernel))

ELT_OPS(DEFINE_OP)

static const elt_variant_def variants[] = {ELT_OPS(LIST_OP)};

const elt_kernel_list KERNEL_LIST = {variants, sizeof variants / sizeof *variants};
