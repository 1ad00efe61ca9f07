/* The operations of reduce/sums.h in plain C. */
#pragma once

LANE_FN vwide w_widen(vreal x, int half) {
    return (vwide){(double)x[2 * half], (double)x[2 * half + 1]};
}

LANE_FN vreal v_narrow(vwide first, vwide second) {
    return (vreal){(float)first[0], (float)first[1], (float)second[0], (float)second[1]};
}

LANE_FN vwide w_add_product(vwide a, vwide b, vwide c) { return a * b + c; }
