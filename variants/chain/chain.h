/* A chain runs several cheap ops of an expression in one pass, with the running value in registers.
 * It is a list of links for a small machine with one accumulator. Each of these ops is exact or
 * correctly rounded, so a chain gives the bits of the ops' own kernels.
 *
 * Within chains a condition is a mask: a real number whose sign bit says whether it holds. */
#pragma once

#include "elemtune/plugin.h"

/* X(OP, what it makes of the accumulator a, or of a and the operand b) */
#define ELT_UNARY_ARITHMETIC(X) \
    X(ABS, v_abs(a))            \
    X(NEGATIVE, -a)             \
    X(SQUARE, (a * a))          \
    X(RECIPROCAL, 1 / a)        \
    X(SQRT, v_sqrt(a))

#define ELT_BINARY_ARITHMETIC(X)          \
    X(ADD, a + b)                         \
    X(SUBTRACT, a - b)                    \
    X(MULTIPLY, (a * b))                  \
    X(DIVIDE, a / b)                      \
    X(MAXIMUM, maximum_exact(a, b).value) \
    X(MINIMUM, minimum_exact(a, b).value)

#define ELT_COMPARISONS(X)                \
    X(LESS, as_mask(v_lt(a, b)))          \
    X(LESS_EQUAL, as_mask(v_le(a, b)))    \
    X(GREATER, as_mask(v_gt(a, b)))       \
    X(GREATER_EQUAL, as_mask(v_ge(a, b))) \
    X(EQUAL, as_mask(v_eq(a, b)))         \
    X(NOT_EQUAL, as_mask(v_ne(a, b)))

#define ELT_UNARY_LINKS(X) ELT_UNARY_ARITHMETIC(X) X(LOGICAL_NOT, -a)
#define ELT_BINARY_LINKS(X)                         \
    ELT_BINARY_ARITHMETIC(X)                        \
    ELT_COMPARISONS(X)                              \
    X(LOGICAL_AND, v_real((v_bits(a) & v_bits(b)))) \
    X(LOGICAL_OR, v_real(v_bits(a) | v_bits(b)))

/* X(OP, its result with the product p) */
#define ELT_SUM_LINKS(X) X(ADD, a + p) X(SUBTRACT, a - p) X(SUBTRACT_SWAPPED, p - a)

/* A link with an operand has a code for each way to take it. */
enum {
    ELT_LINK_SCALAR = 1, /* the operand is one element */
    ELT_LINK_SWAPPED = 2 /* the accumulator is the op's second input */
};

/* Products and sums run on different units of a CPU, and so side by side if they share a link.
 * Each is still rounded. With the operands x and y, of which y may be a scalar:
 *
 *     OP_PRODUCT      OP of the accumulator and the product x y
 *     MULTIPLY_OP     OP of x and the product of the accumulator and y; x too may be a scalar */
#define ELT_LINK_CODE(OP, ...) ELT_LINK_##OP,
#define ELT_LINK_CODES(OP, ...) ELT_LINK_##OP, ELT_LAST_LINK_##OP = ELT_LINK_##OP + 3,
#define ELT_SUM_LINK_CODES(OP, ...) ELT_LINK_CODES(MULTIPLY_##OP) ELT_LINK_CODES(OP##_PRODUCT)
enum {
    ELT_LINK_END,
    ELT_LINK_LOAD,
    ELT_LINK_STORE,
    ELT_LINK_WHERE, /* plus which of its three inputs the accumulator is */
    ELT_LAST_LINK_WHERE = ELT_LINK_WHERE + 2,
    ELT_UNARY_LINKS(ELT_LINK_CODE) ELT_BINARY_LINKS(ELT_LINK_CODES)
        ELT_SUM_LINKS(ELT_SUM_LINK_CODES)
};
enum { ELT_LINK_FIRST_SCALAR = 2 }; /* of a MULTIPLY_OP */

typedef struct {
    uint16_t code;
    uint16_t operands[2]; /* indices of `places` */
} elt_link;

/* A chain works on a tile of each array at a time. */
enum { ELT_TILE_BYTES = 1024 };

typedef struct {
    char *const *places;     /* any two are disjoint or the same */
    unsigned long_places;    /* those from here on hold one tile, and are used again and again */
    uint32_t streamed;       /* bits of the places, all aligned, whose stores bypass the caches */
    const uint16_t *fetched; /* the places to fetch ahead of their use, and then 0 */
} elt_chain_arrays;

/* Runs the links, up to ELT_LINK_END, on n elements. */
typedef void (*elt_chain_kernel)(const elt_link *links, const elt_chain_arrays *arrays, size_t n);

/* The loop must stay one: on a Zen 5, the same prefetches in a straight line gain nothing. Hiding
 * the address also keeps GCC from dropping the loop as idle. */
static inline void elt_fetch_lines(const char *from, size_t bytes) {
    for (const char *end = from + bytes; from < end; from += 64) {
        __asm__ volatile("" : "+r"(from));
        __builtin_prefetch(from);
    }
}

typedef struct {
    elt_isa isa;
    elt_dtype dtype;
    const char *name;
    elt_chain_kernel kernel;
} elt_chain_def;
