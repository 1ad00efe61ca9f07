/* The narrow classes, on the narrowest of our ISAs. This file is compiled for that ISA. */
#include "mvec/classes.h"
#include "runtime/base/fp_mode.h"

#if defined(__x86_64__)
#include <immintrin.h>
typedef d_register narrowest;
#define ON_NARROWEST ON_AVX2
#else
#include <arm_neon.h>
typedef n_register narrowest;
#define ON_NARROWEST ON_NEON
#endif

typedef ON_REGISTERS(narrowest, narrowest_code);

/* Far quicker than reading the mode. */
static inline bool rounds_to_nearest(void) {
    static const volatile float volatile_tiny = 0x1p-30f;
    const float tiny = volatile_tiny;
    return !(1 + tiny > 1 - tiny);
}

/* libm's own calls are right in every rounding mode, and so must those be that take their place. */
#define DEFINE_WIDENED(class, is_libms, copies, first)                              \
    static CLASS_FUNCTION(class, class##_in_default_mode, noinline, cold, unused) { \
        ELT_IN_DEFAULT_MODE();                                                      \
        return elt_##class##_widened(a, b, second, f);                              \
    }                                                                               \
    CLASS_FUNCTION(class, elt_##class##_widened, noinline) {                        \
        if ((is_libms) && !rounds_to_nearest())                                     \
            return class##_in_default_mode(a, b, second, f);                        \
        narrowest_code *code = (narrowest_code *)f->on[ON_NARROWEST].code;          \
        return first(code((narrowest)copies(a), (narrowest)copies(b), second));     \
    }

#if defined(__x86_64__)
#define TWICE(x) _mm256_set_m128(x, x)
#define FIRST_DOUBLE(y) _mm256_cvtsd_f64((__m256d)(y))
DEFINE_WIDENED(float, true, _mm256_set1_ps, _mm256_cvtss_f32)
DEFINE_WIDENED(double, true, _mm256_set1_pd, FIRST_DOUBLE)
DEFINE_WIDENED(b, false, TWICE, _mm256_castps256_ps128)
#else
#define TWICE(x) vcombine_f32(x, x)
#define FIRST_FLOAT(y) (y)[0]
#define FIRST_DOUBLE(y) ((float64x2_t)(y))[0]
DEFINE_WIDENED(float, true, vdupq_n_f32, FIRST_FLOAT)
DEFINE_WIDENED(double, true, vdupq_n_f64, FIRST_DOUBLE)
DEFINE_WIDENED(half, false, TWICE, vget_low_f32)
#endif
