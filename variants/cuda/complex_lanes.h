/* The complex lane operations (math/complex/vcomplex.h) on CUDA. */
#pragma once

LANE_FN vreal v_unzip_even(vreal a, vreal) { return a; }
LANE_FN vreal v_unzip_odd(vreal, vreal b) { return b; }
LANE_FN vreal v_zip_first(vreal even, vreal) { return even; }
LANE_FN vreal v_zip_second(vreal, vreal odd) { return odd; }
LANE_FN vreal v_in_memory_order(vreal x) { return x; }

#if LANE_BITS == 64
LANE_FN vreal v_widen_even(vbits floats) { return (vreal)__uint_as_float((uint32_t)floats); }
LANE_FN vreal v_widen_odd(vbits floats) { return v_widen_even(floats >> 32); }

LANE_FN vbits b_narrow_zipped(vreal even, vreal odd) {
    return __float_as_uint((float)even) | (vbits)__float_as_uint((float)odd) << 32;
}
#endif
