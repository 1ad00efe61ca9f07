/* The ops that have a form in plain doubles, which is several times faster than long double. Any
 * op that is not listed here keeps its formula of real_ops.h.
 *
 * The loops still widen each argument and narrow each result. Around a function of doubles those
 * conversions cancel, and the compiler drops them. */
#pragma once

#include "scalar/f64/cbrt.h"
#include "scalar/f64/cheap.h"
#include "scalar/f64/erf.h"
#include "scalar/f64/erfc.h"
#include "scalar/f64/exp10.h"
#include "scalar/f64/expm1.h"
#include "scalar/f64/from_libm.h"
#include "scalar/f64/hyperbolic.h"
#include "scalar/f64/inverse_hyperbolic.h"
#include "scalar/f64/log10.h"
#include "scalar/f64/logistic.h"
#include "scalar/f64/rsqrt.h"
#include "scalar/f64/sinc.h"
#include "scalar/f64/tanh.h"
#include "scalar/f64/trig.h"
#include "scalar/real_ops.h"

#define op_abs abs_in_doubles
#define op_acos acos_in_doubles
#define op_acosh acosh_in_doubles
#define op_angle angle_in_doubles
#define op_asin asin_in_doubles
#define op_asinh asinh_in_doubles
#define op_atan atan_in_doubles
#define op_atan2 atan2_in_doubles
#define op_atanh atanh_in_doubles
#define op_cbrt cbrt_in_doubles
#define op_cis cis_in_doubles
#define op_cos cos_in_doubles
#define op_cos_backward cos_backward_in_doubles
#define op_cosh cosh_in_doubles
#define op_elu elu_in_doubles
#define op_erf erf_in_doubles
#define op_erfc erfc_in_doubles
#define op_exp exp_in_doubles
#define op_exp10 exp10_in_doubles
#define op_exp2 exp2_in_doubles
#define op_expm1 expm1_in_doubles
#define op_hypot hypot_in_doubles
#define op_log log_in_doubles
#define op_log10 log10_in_doubles
#define op_log1p log1p_in_doubles
#define op_log2 log2_in_doubles
#define op_logaddexp logaddexp_in_doubles
#define op_nan_to_num nan_to_num_in_doubles
#define op_pow pow_in_doubles
#define op_rsqrt rsqrt_in_doubles
#define op_sigmoid sigmoid_in_doubles
#define op_silu silu_in_doubles
#define op_sin sin_in_doubles
#define op_sinc sinc_in_doubles
#define op_sincos sincos_in_doubles
#define op_sinh sinh_in_doubles
#define op_softplus softplus_in_doubles
#define op_tan tan_in_doubles
#define op_tanh tanh_in_doubles
#define op_tanh_backward tanh_backward_in_doubles
