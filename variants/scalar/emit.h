/* Makes a variant of each op of the op list, for the float dtype that includes this last. */
#pragma once

#include "scalar/row.h"

static inline lifted lift(wide_complex z) { return (lifted){creal(z), cimag(z)}; }

#define KERNEL_MAP(name, f) SCALAR_KERNEL(name, element, element, store(f(load(first[i]))))
#define KERNEL_PART(name, f) SCALAR_KERNEL(name, element, part, narrow(f(load(first[i]))))
#define KERNEL_LIFT(name, f) SCALAR_KERNEL(name, element, lifted, lift(f(load(first[i]))))
#define KERNEL_FILL(name, f) SCALAR_KERNEL(name, element, element, *(const element *)params)
#define KERNEL_BINARY(name, f) \
    SCALAR_KERNEL(name, element, element, store(f(load(first[i]), load(second[i]))))
#define KERNEL_REPLACE(name, f) \
    SCALAR_KERNEL(name, element, element, store(f(load(first[i]), params)))

/* Whether an op with this trait exists for the dtype. The header of ops defines IF_REAL_ONLY. */
#define IF_NONE(...) __VA_ARGS__
#define IF_KEEPS_INTEGERS(...) __VA_ARGS__
#define IF_ERROR_BY_MAGNITUDE(...) __VA_ARGS__

#define DEFINE_OP(ID, name, form, trait, ...) IF_##trait(KERNEL_##form(name##_kernel, op_##name))
#define LIST_OP(ID, name, form, trait, ...) \
    IF_##trait(SCALAR_VARIANT(ELT_OP_##ID, DTYPE, name##_kernel))

ELT_OPS(DEFINE_OP)

static const elt_variant_def variants[] = {ELT_OPS(LIST_OP)};

const elt_kernel_list KERNEL_LIST = {variants, sizeof variants / sizeof *variants};
