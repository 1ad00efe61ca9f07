/* bf16 in 32-bit lanes. It is the top half of an f32, so even and odd elements part by a shift and
 * a mask, with no shuffle. */
#pragma once

#include "math/codec/packing.h"

#define CODEC_DTYPE ELT_BF16
#define CODEC_VECTORS 2
#define CODEC_ALTERNATES 1
#define BY_FORMAT(bf16, f16) bf16

LANE_FN vreal decode(vbits raw, int vector) {
    return v_real(vector ? raw & 0xffff0000 : raw << 16);
}

/* Ties go toward zero, which is cheap. The only exact tie of a correctly rounded op is exp2(-134),
 * whose even neighbour is 0. */
LANE_FN vbits encode(const vreal *vectors) { return b_narrow_bf16(vectors[0], vectors[1]); }

#include "math/codec/real_shapes.h"
