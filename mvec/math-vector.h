/* Part of elemtune-loops. glibc's <math.h> includes <bits/math-vector.h> and finds this one first,
 * which tells GCC that the functions have vector forms. Clang needs -fveclib=libmvec. */
#pragma GCC system_header

#include_next <bits/math-vector.h>

/* Without AVX, Clang still calls the 256-bit functions in loops that mix types, and passes them
 * only half of the elements. The assembler refuses such a call, and prints the label. */
#if defined __clang__ && defined __x86_64__ && !defined __AVX__ && !defined __CUDA__ && \
    !defined __HIP__
__asm__(
    ".irp f, v_acos, v_acosh, v_asin, v_asinh, v_atan, vv_atan2, v_atanh, v_cbrt, v_cos, v_cosh,"
    "v_erf, v_erfc, v_exp, v_exp10, v_exp2, v_expm1, vv_hypot, v_log, v_log10, v_log1p, v_log2,"
    "vv_pow, v_sin, v_sinh, v_tan, v_tanh\n"
    ".set _ZGVdN4\\f, .Lelemtune_loops__add_mavx_or_drop_fveclib\n"
    ".set _ZGVdN8\\f\\()f, .Lelemtune_loops__add_mavx_or_drop_fveclib\n"
    ".endr");
#endif

#if __GNUC__ >= 6 && defined __OPTIMIZE__ && !defined __ROUNDING_MATH__ && !defined __clang__ && \
    !defined __CUDACC__ && !defined __INTEL_COMPILER && !defined __NVCOMPILER &&                 \
    !defined ELEMTUNE_LOOPS_H
#define ELEMTUNE_LOOPS_H

/* clang-format off */
#define ELT_SIMD __attribute__((__simd__("notinbranch"), __const__))
#define ELT_SIMD_1(f) ELT_SIMD double f(double) __THROW;
#define ELT_SIMD_1F(f) ELT_SIMD float f(float) __THROW;
#define ELT_SIMD_2(f) ELT_SIMD double f(double, double) __THROW;
#define ELT_SIMD_2F(f) ELT_SIMD float f(float, float) __THROW;

/* Each name is declared only where <math.h> declares it too. */
ELT_SIMD_1(acos) ELT_SIMD_1(asin) ELT_SIMD_1(atan) ELT_SIMD_2(atan2) ELT_SIMD_1(cos)
ELT_SIMD_1(cosh) ELT_SIMD_1(exp) ELT_SIMD_1(log) ELT_SIMD_1(log10) ELT_SIMD_2(pow)
ELT_SIMD_1(sin) ELT_SIMD_1(sinh) ELT_SIMD_1(tan) ELT_SIMD_1(tanh)
#ifdef __USE_ISOC99
ELT_SIMD_1(acosh) ELT_SIMD_1(asinh) ELT_SIMD_1(atanh) ELT_SIMD_1(cbrt) ELT_SIMD_1(erf)
ELT_SIMD_1(erfc) ELT_SIMD_1(exp2) ELT_SIMD_1(expm1) ELT_SIMD_2(hypot) ELT_SIMD_1(log1p)
ELT_SIMD_1(log2)
ELT_SIMD_1F(acosf) ELT_SIMD_1F(acoshf) ELT_SIMD_1F(asinf) ELT_SIMD_1F(asinhf) ELT_SIMD_1F(atanf)
ELT_SIMD_2F(atan2f) ELT_SIMD_1F(atanhf) ELT_SIMD_1F(cbrtf) ELT_SIMD_1F(cosf) ELT_SIMD_1F(coshf)
ELT_SIMD_1F(erff) ELT_SIMD_1F(erfcf) ELT_SIMD_1F(expf) ELT_SIMD_1F(exp2f) ELT_SIMD_1F(expm1f)
ELT_SIMD_2F(hypotf) ELT_SIMD_1F(logf) ELT_SIMD_1F(log10f) ELT_SIMD_1F(log1pf) ELT_SIMD_1F(log2f)
ELT_SIMD_2F(powf) ELT_SIMD_1F(sinf) ELT_SIMD_1F(sinhf) ELT_SIMD_1F(tanf) ELT_SIMD_1F(tanhf)
#endif
#ifdef __USE_GNU
ELT_SIMD_1(exp10) ELT_SIMD_1F(exp10f)
#endif

/* GCC joins the sine and the cosine of one angle into a call that it cannot vectorise. It also
 * takes pow(x, 0.5) for sqrt(x), in vectors alone, which has other bits and is wrong for -0 and
 * -infinity. So these calls go to the same symbols under names that mean nothing to it.
 *
 * GCC cannot inline into a function that is built for another CPU. A cos is still right there, so
 * it is not forced. A pow would not be, and a sincos that is not forced is never vectorised. */
#define ELT_INLINE extern __inline __attribute__((__gnu_inline__, __artificial__))
#define ELT_FORCED ELT_INLINE __attribute__((__always_inline__))
#define ELT_COS_AND_POW(real, cos, pow)                                                 \
    ELT_SIMD real __REDIRECT_NTH(elt_loops_##cos, (real), cos);                         \
    ELT_SIMD real __REDIRECT_NTH(elt_loops_##pow, (real, real), pow);                   \
    ELT_INLINE real __NTH(cos(real __x)) {                                              \
        return __builtin_constant_p(__x) ? __builtin_##cos(__x) : elt_loops_##cos(__x); \
    }                                                                                   \
    ELT_FORCED real __NTH(pow(real __x, real __y)) {                                    \
        return __builtin_constant_p(__y) && (__builtin_constant_p(__x) || __y != 0.5)   \
                   ? __builtin_##pow(__x, __y)                                          \
                   : elt_loops_##pow(__x, __y);                                         \
    }

ELT_COS_AND_POW(double, cos, pow)
#ifdef __USE_ISOC99
ELT_COS_AND_POW(float, cosf, powf)
#endif
#ifdef __USE_GNU /* it does not vectorise a call of sincos either */
ELT_FORCED void __NTH(sincos(double __x, double *__s, double *__c)) { *__s = sin(__x), *__c = cos(__x); }
ELT_FORCED void __NTH(sincosf(float __x, float *__s, float *__c)) { *__s = sinf(__x), *__c = cosf(__x); }
#endif
/* clang-format on */

#ifdef __cplusplus /* for the overloads of <cmath>. A caller may write :: before the name */
namespace elt_loops_libm {
using ::cosf;
using ::powf;
} // namespace elt_loops_libm
#define __builtin_cosf(...) elt_loops_libm::cosf(__VA_ARGS__)
#define __builtin_powf(...) elt_loops_libm::powf(__VA_ARGS__)
#endif

#undef ELT_COS_AND_POW
#undef ELT_FORCED
#undef ELT_INLINE
#undef ELT_SIMD_1
#undef ELT_SIMD_1F
#undef ELT_SIMD_2
#undef ELT_SIMD_2F
#undef ELT_SIMD
#endif
