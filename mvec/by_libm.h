/* The functions by the scalar variants' formulas, for a CPU that has none of our ISAs. The includer
 * defines the types `part` and `wide`, and the name LIST.
 *
 * Doubles take only libm's functions of long double. Under elemtune-loops, those of double are
 * ours.
 */
#pragma once

#include <string.h>

#include "mvec/functions.h"
#include "scalar/call.h"
#include "scalar/real_ops.h"

static wide load(const void *from, size_t at) {
    part x;
    memcpy(&x, (const char *)from + at, sizeof x);
    return x;
}

static void store(void *to, size_t at, wide y) {
    memcpy((char *)to + at, &(part){(part)y}, sizeof(part));
}

#define INPUT(index, ...) , load((index) ? b : a, at)
#define OUTPUT(index, name, rule) store((index) ? second : a, at, OUTPUT_##name(result));

#define DEFINE_FUNCTION(OP, name, form, ...)                                         \
    static void name##_by_libm(size_t bytes, void *a, const void *b, void *second) { \
        for (size_t at = 0; at < bytes; at += sizeof(part)) {                        \
            const __auto_type result = CALL_OP(name, form, INPUT, NOTHING, NOTHING); \
            ELT_OPERANDS_##form(NOTHING, OUTPUT, NOTHING, NOTHING)                   \
        }                                                                            \
    }
VECTOR_FUNCTIONS(DEFINE_FUNCTION)

#define LIST_FUNCTION(OP, name, ...) name##_by_libm,
elt_libm_function *const LIST[] = {VECTOR_FUNCTIONS(LIST_FUNCTION)};
