#pragma once

#include <immintrin.h>
#include <string.h>

#include <elemtune/plugin.h>

#define AVX2 __attribute__((target("avx2,fma,f16c")))

elt_status add_c32(elt_host *host);
elt_status add_sigmoid(elt_host *host);
elt_status add_rsqrt_rival(elt_host *host);

static inline elt_status add_variant(elt_host *host, elt_op op, elt_dtype dtype, const char *name,
                                     elt_isa isa, elt_kernel kernel) {
    const elt_variant_def def = {.size = sizeof def,
                                 .op = op,
                                 .dtype = dtype,
                                 .name = name,
                                 .algorithm = name,
                                 .isa = isa,
                                 .kernel = kernel,
                                 .revision = 1};
    return host->add_variant(host, &def);
}

/* Maps 4-byte inputs, eight at a time, to results of `out_bytes` bytes. The tail goes through the
 * same function, so that a result does not depend on its position. */
static inline AVX2 elt_status map_by_eights(size_t n, const char *in, char *out, size_t out_bytes,
                                            __m256 (*function)(__m256)) {
    for (; n >= 8; n -= 8, in += 32, out += 8 * out_bytes) {
        const __m256 y = function(_mm256_loadu_ps((const float *)in));
        memcpy(out, &y, 8 * out_bytes);
    }
    if (n > 0) {
        __m256 tail = _mm256_setzero_ps();
        memcpy(&tail, in, 4 * n);
        tail = function(tail);
        memcpy(out, &tail, n * out_bytes);
    }
    return ELT_OK;
}

#define AVX2_KERNEL(name, out_bytes, function)                                     \
    static AVX2 elt_status name(size_t n, const void *a, const void *b, void *out, \
                                const void *params, const elt_context *context) {  \
        (void)b, (void)params, (void)context;                                      \
        return map_by_eights(n, a, out, out_bytes, function);                      \
    }
