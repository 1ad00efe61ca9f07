#include "tuner/testbed/awkward.h"

static bool is_prime(size_t n) {
    for (size_t factor = 2; factor * factor <= n; factor++)
        if (n % factor == 0)
            return false;
    return true;
}

/* Or 1, if there is none. */
static size_t prime_up_to(size_t n) {
    while (n > 1 && !is_prime(n))
        n--;
    return n > 0 ? n : 1;
}

static size_t one_less(size_t n) { return n > 1 ? n - 1 : 1; }

shape_list awkward_shapes(const elt_shape *shape) {
    static const size_t small_primes[ELT_MAX_SIZES] = {7, 3, 5, 2, 11, 13};
    enum { ONES, SMALL_PRIMES, LARGE_PRIMES, ONE_MORE, ONE_LESS, MORE_AND_LESS, KINDS };
    elt_shape kinds[KINDS] = {{{0}}};
    const size_t rank = elt_shape_rank(shape);
    for (size_t i = 0; i < rank; i++) {
        const size_t n = shape->size[i];
        kinds[ONES].size[i] = 1;
        kinds[SMALL_PRIMES].size[i] = small_primes[i];
        kinds[LARGE_PRIMES].size[i] = prime_up_to(n - n / (i + 3));
        kinds[ONE_MORE].size[i] = n + 1;
        kinds[ONE_LESS].size[i] = one_less(n);
        kinds[MORE_AND_LESS].size[i] = i % 2 ? one_less(n) : n + 1;
    }
    shape_list list = {0};
    for (size_t kind = 0; kind < KINDS; kind++)
        shapes_add(&list, kinds[kind]);
    for (size_t i = 0; i < rank; i++) {
        elt_shape flat = *shape;
        flat.size[i] = 1;
        shapes_add(&list, flat);
    }
    return list;
}
