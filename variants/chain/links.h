/* The machine that runs a chain (see chain.h), compiled for each ISA and width of lane. Its
 * accumulator is many vectors, so that the jump to each link is spread over as many operations. */
#pragma once

#include "chain/chain.h"
#include "math/real/extremes.h"

enum { MOST_VECTORS = BY_REGISTERS(16, 8), TILE_BYTES = MOST_VECTORS * REGISTER_BYTES };
enum { FEW_VECTORS = 4, FEW_BYTES = FEW_VECTORS * REGISTER_BYTES }; /* for the ends of rows */
_Static_assert((int)TILE_BYTES <= ELT_TILE_BYTES, "short places hold one tile");
enum { FETCH_AHEAD = 2560 }; /* bytes */

/* Some vectors of every array. Only a tile of one vector may be partial. */
typedef struct {
    int vectors;
    size_t offset, partial_bytes;
    elt_chain_arrays arrays;
} tile;

/* Hiding the sum keeps GCC from holding an offset for each vector, which it would spill. */
LANE_FN char *within(tile t, unsigned place) {
    char *start =
        t.arrays.places[place] + (t.offset & -(size_t)(place - 1 < t.arrays.long_places - 1));
    __asm__("" : "+r"(start));
    return start;
}

LANE_FN vreal load(tile t, const char *start, int vector) {
    const char *from = start + (size_t)vector * REGISTER_BYTES;
    return v_real(t.partial_bytes ? b_load_first(from, t.partial_bytes) : b_load(from));
}

LANE_FN void store(tile t, unsigned place, const vreal *x) {
    char *start = within(t, place);
    if (t.partial_bytes)
        b_store_first(start, t.partial_bytes, v_bits(x[0]));
    else if (place < 32 && t.arrays.streamed >> place & 1)
        UNROLLED for (int v = 0; v < t.vectors; v++)
            b_stream((real *)start + v * LANES, v_bits(x[v]));
    else
        UNROLLED for (int v = 0; v < t.vectors; v++) v_store((real *)start + v * LANES, x[v]);
}

LANE_FN vreal as_mask(vmask m) { return v_keep(m, (real)-1); }

#define EACH(code, statement)                                       \
    case code:                                                      \
        UNROLLED for (int v = 0; v < t.vectors; v++) { statement; } \
        break;
#define ARRAY(i) load(t, within(t, link->operands[i]), v)
#define SCALAR(i) v_splat(*(real *)t.arrays.places[link->operands[i]])
#define LINK(code, x, y, formula) \
    EACH(code, const vreal a = x; const vreal b = y; (void)b; sum[v] = formula)
#define UNARY(OP, formula) LINK(ELT_LINK_##OP, sum[v], a, formula)
#define BINARY(OP, formula)                                           \
    LINK(ELT_LINK_##OP, sum[v], ARRAY(0), formula)                    \
    LINK(ELT_LINK_##OP + ELT_LINK_SCALAR, sum[v], SCALAR(0), formula) \
    LINK(ELT_LINK_##OP + ELT_LINK_SWAPPED, ARRAY(0), sum[v], formula) \
    LINK(ELT_LAST_LINK_##OP, SCALAR(0), sum[v], formula)
#define SUM_LINK(code, x, factor, formula)                                              \
    EACH(code, const vreal a = x; const vreal p = factor * ARRAY(1); sum[v] = formula)  \
    EACH(code + ELT_LINK_SCALAR, const vreal a = x; const vreal p = factor * SCALAR(1); \
         sum[v] = formula)
#define SUM(OP, formula)                                         \
    SUM_LINK(ELT_LINK_##OP##_PRODUCT, sum[v], ARRAY(0), formula) \
    SUM_LINK(ELT_LINK_MULTIPLY_##OP, ARRAY(0), sum[v], formula)  \
    SUM_LINK(ELT_LINK_MULTIPLY_##OP + ELT_LINK_FIRST_SCALAR, SCALAR(0), sum[v], formula)

/* Fetches a later tile of the next array in the list. False if none is left. */
LANE_FN bool fetch_next(tile *t) {
    if (t->vectors < MOST_VECTORS || __builtin_expect(!*t->arrays.fetched, 1))
        return false;
    elt_fetch_lines(t->arrays.places[*t->arrays.fetched++] + t->offset + FETCH_AHEAD, TILE_BYTES);
    return true;
}

/* Each link follows the fetch of one array, so that memory is busy while it computes. */
LANE_FN void run_tile(const elt_link *link, tile t) {
    fetch_next(&t);
    vreal sum[MOST_VECTORS];
    const char *first = within(t, link->operands[0]);
    UNROLLED for (int v = 0; v < t.vectors; v++) sum[v] = load(t, first, v);
    for (link++;; link++) {
        fetch_next(&t);
        switch (link->code) {
            ELT_UNARY_LINKS(UNARY)
            ELT_BINARY_LINKS(BINARY)
            ELT_SUM_LINKS(SUM)
            EACH(ELT_LINK_LOAD, sum[v] = ARRAY(0))
            EACH(ELT_LINK_WHERE, sum[v] = v_select_by_sign(sum[v], ARRAY(0), ARRAY(1)))
            EACH(ELT_LINK_WHERE + 1, sum[v] = v_select_by_sign(ARRAY(0), sum[v], ARRAY(1)))
            EACH(ELT_LINK_WHERE + 2, sum[v] = v_select_by_sign(ARRAY(0), ARRAY(1), sum[v]))
        case ELT_LINK_STORE:
            store(t, link->operands[0], sum);
            break;
        case ELT_LINK_END:
            while (fetch_next(&t))
                continue;
            return;
        default:
            __builtin_unreachable();
        }
    }
}

/* The first link is a load. */
static __attribute__((flatten)) void run_chain(const elt_link *links, const elt_chain_arrays *given,
                                               size_t n) {
    const elt_chain_arrays arrays = *given;
    const size_t bytes = n * sizeof(real);
    size_t at = 0;
    for (; bytes - at >= TILE_BYTES; at += TILE_BYTES)
        run_tile(links, (tile){MOST_VECTORS, at, 0, arrays});
    for (; bytes - at >= FEW_BYTES; at += FEW_BYTES)
        run_tile(links, (tile){FEW_VECTORS, at, 0, arrays});
    for (; at < bytes; at += REGISTER_BYTES)
        run_tile(links, (tile){1, at, bytes - at < REGISTER_BYTES ? bytes - at : 0, arrays});
}

#define CHAIN_SYMBOL_OF(list, dtype) list##_chain_##dtype
#define CHAIN_SYMBOL(list, dtype) CHAIN_SYMBOL_OF(list, dtype)
const elt_chain_def CHAIN_SYMBOL(ISA_LIST, BY_WIDTH(f32, f64)) = {
    ISA_ID, BY_WIDTH(ELT_F32, ELT_F64), ISA_NAME "-chain", run_chain};
