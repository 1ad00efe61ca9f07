/* The loop of a part (see part.h). The tuner writes the statements, and these are their words:
 *
 *     PART(cut0_part0) {
 *         char *const a1 = call->inputs[0], *const a4 = call->outputs[0];
 *         for (; has_room(&p, end); p.at += p.count) {
 *             LET(vreal, v1, real_of(load(&p, u, a1, 4)));
 *             LET_ALONE(vreal, v4, real_of(take(&p, EXP_table_step, (step_input){block_of(v1[u])},
 * NULL))); if (must_stop(&p)) break; STORE(a4, 4, is_streamed(&p, 0), block_of(v4[u]));
 *         }
 *         return p.at;
 *     }
 *
 * Each op is done on all vectors of a pass before the next begins, so the CPU always has work that
 * does not wait for a result. Nothing is stored before the check for rare lanes, so the inputs of a
 * call in place are still there for the loop that settles them. */
#pragma once

/* GCC interleaves the vectors of an op only with its first scheduling pass on. Before release 12,
 * this line would also turn contraction back on. */
#ifndef __clang__
#pragma GCC optimize("schedule-insns", "sched-pressure", "fp-contract=off", "no-tree-vectorize")
#endif

#include "formula/part.h"
#include "formula/values.h"
#include "math/rows.h"
#include "math/span.h"

enum { MOST_VECTORS = 8, CACHE_LINE = 64, PREFETCH_AHEAD = 4096 };

typedef struct {
    int vectors;
    bool settles;
    size_t at, count; /* elements */
    bool prefetches;
    uint32_t streamed;
    vmask rare;
} pass;

LANE_FN bool has_room(pass *p, size_t end) {
    p->rare = m_none();
    p->count = p->settles ? fewer(end - p->at, LANES) : (size_t)p->vectors * LANES;
    return p->settles ? p->count > 0 : end - p->at >= p->count;
}

LANE_FN bool must_stop(const pass *p) { return !p->settles && __builtin_expect(m_any(p->rare), 0); }

/* ---- Memory ---- */

LANE_FN step_layout layout_of(int bytes) { return make_layout(1, LANES, bytes, bytes); }
LANE_FN size_t lanes_in_use(const pass *p) { return p->settles ? p->count : LANES; }
LANE_FN bool is_streamed(const pass *p, int output) { return p->streamed >> output & 1; }

LANE_FN char *vector_in(const pass *p, int u, char *array, int bytes) {
    return array + p->at * bytes + (size_t)u * LANES * bytes;
}

LANE_FN vblock load(const pass *p, int u, char *array, int bytes) {
    return load_block(layout_of(bytes), bytes, vector_in(p, u, array, bytes), lanes_in_use(p));
}

LANE_FN void store(const pass *p, int u, char *array, int bytes, bool stream, vblock x) {
    store_block(layout_of(bytes), vector_in(p, u, array, bytes), lanes_in_use(p), x, stream);
}

/* Outputs are fetched too, unless they stream, as a store must first have its line. */
LANE_FN void prefetch(const pass *p, char *array, int bytes, bool stream) {
    if (p->prefetches && !stream)
        UNROLLED for (int at = 0; at < p->vectors * LANES * bytes; at += CACHE_LINE)
            __builtin_prefetch(vector_in(p, 0, array, bytes) + PREFETCH_AHEAD + at);
}

/* ---- Ops ---- */

/* Makes a step of each row of a math file's list. Ops that give a bool are called by their math,
 * which gives a mask. */
#define DEFINE_ROW(op, algorithm, shape, math, rare, unroll, flags)    \
    DEFINE_STEP(op##_##algorithm##_step, op, shape, math, rare, flags) \
    static __typeof__(math) *const op##_##algorithm##_math __attribute__((unused)) = math;

/* `second` is for the second output of an op that has one. */
SHAPE_FN vblock take(pass *p, step_fn step, step_input in, vblock *second) {
    in.settle = p->settles;
    const step_output output = step(in);
    p->rare = m_or(p->rare, output.rare);
    if (second)
        *second = output.second;
    return output.out;
}

/* ---- Statements ---- */

#define EACH_VECTOR UNROLLED for (int u = 0; u < p.vectors; u++)

#define LET(type, name, formula) \
    type name[MOST_VECTORS];     \
    EACH_VECTOR name[u] = formula

/* For an op with math of its own, which has a use for all registers. The scheduler must not mix
 * others into it. */
#define LET_ALONE(type, name, formula) \
    __asm__ volatile("");              \
    LET(type, name, formula);          \
    __asm__ volatile("")

#define STORE(array, bytes, stream, formula)                   \
    if (stream)                                                \
        EACH_VECTOR store(&p, u, array, bytes, true, formula); \
    else                                                       \
        EACH_VECTOR store(&p, u, array, bytes, false, formula)

#define PART(name) SHAPE_FN size_t name(const elt_part_call *call, pass p, size_t end)

#define LOOP(name, part, ...)                                                                \
    __attribute__((flatten)) size_t name(const elt_part_call *call, size_t at, size_t end) { \
        return part(call, (pass){.at = at, __VA_ARGS__}, end);                               \
    }
#define SETTLING_LOOP(part)            \
    const size_t part##_lanes = LANES; \
    LOOP(part##_settling, part, .vectors = 1, .settles = true)
#define QUICK_LOOP(part, unroll)                                                      \
    LOOP(part##_x##unroll, part, .vectors = (unroll), .prefetches = call->prefetches, \
         .streamed = call->streamed)
