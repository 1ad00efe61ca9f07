/* The activations and their derivatives, in MPFR. A param is the second argument. */
#pragma once

#include "verify/formulas.h"

real_formula real_sigmoid, real_softplus, real_silu, real_gelu, real_gelu_tanh;
real_formula2 real_leaky_relu, real_elu;

real_formula sigmoid_slope_by_value, silu_slope, gelu_slope, gelu_tanh_slope, relu_slope;
real_formula2 leaky_relu_slope, elu_slope;
