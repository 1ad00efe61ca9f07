#include "elemtune/float16.h"

#include "variants/narrow.h"

elt_f16 elt_f16_from_double(double x) { return round_to_f16(x); }
elt_bf16 elt_bf16_from_double(double x) { return round_to_bf16(x); }
float(elt_f16_to_float)(elt_f16 x) { return f16_to_float(x); }
float(elt_bf16_to_float)(elt_bf16 x) { return bf16_to_float(x); }
