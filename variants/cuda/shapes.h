/* The two launch shapes. A Row has layout() and step(), as the CPU's loops take them; once they
 * are inlined, every count below is a constant and every array lies in registers. */
#pragma once

#include "cuda/element.h"
#include "math/step.h"

template <class Row> LANE_FN vblock compute(const kernel_args &args, vblock a, vblock b) {
    return Row::step({a, b, &args.params, true}).out;
}

/* A step may take several elements. This one comes first, and the compiler drops the others. */
template <class Row>
LANE_FN void compute_alone(const kernel_args &args, uint64_t index, bool known_plain) {
    const step_layout layout = Row::layout();
    vblock in[2] = {};
    UNROLLED for (int i = 0; i < layout.inputs; i++) {
        const element x = load_element(args.in[i], index, layout.in_bytes, known_plain);
        memcpy(&in[i], &x, layout.in_bytes);
    }
    const vblock out = compute<Row>(args, in[0], in[1]);
    element y = {0, 0};
    memcpy(&y, &out, layout.out_bytes);
    store_element(args.out, index, layout.out_bytes, known_plain, y);
}

LANE_FN uint64_t grid_threads() { return (uint64_t)gridDim.x * blockDim.x; }
LANE_FN uint64_t block_start() { return (uint64_t)blockIdx.x * blockDim.x; }

/* One element at a time, for any strides, alignment and casts. */
template <class Row>
static __global__ void __launch_bounds__(MAX_BLOCK_THREADS) gridstride(const kernel_args args) {
    ROLLED for (uint64_t i = block_start() + threadIdx.x; i < args.n; i += grid_threads())
        compute_alone<Row>(args, i, false);
}

/* The wider side of a packet: 8 bf16 lifted to c64 fill four vectors. */
struct packet {
    uint4 vectors[4];
};

LANE_FN int packet_elements(step_layout layout) {
    return VECTOR_BYTES / (layout.in_bytes < layout.out_bytes ? layout.in_bytes : layout.out_bytes);
}

LANE_FN packet load_packet(const kernel_array &array, uint64_t head, uint64_t index, int vectors) {
    const uint4 *from = (const uint4 *)address_of(array, head) + index * vectors;
    packet p = {};
    UNROLLED for (int v = 0; v < vectors; v++) p.vectors[v] = from[v];
    return p;
}

LANE_FN void store_packet(const kernel_array &array, uint64_t head, uint64_t index, int vectors,
                          const packet &p) {
    uint4 *to = (uint4 *)address_of(array, head) + index * vectors;
    UNROLLED for (int v = 0; v < vectors; v++) to[v] = p.vectors[v];
}

template <class Row>
LANE_FN packet compute_packet(const kernel_args &args, const packet &a, const packet &b) {
    const step_layout layout = Row::layout();
    const size_t in_bytes = (size_t)layout.elements * layout.in_bytes;
    const size_t out_bytes = (size_t)layout.elements * layout.out_bytes;
    packet out = {};
    UNROLLED for (int s = 0; s < packet_elements(layout) / layout.elements; s++) {
        vblock x = {}, y = {};
        memcpy(&x, (const char *)&a + s * in_bytes, in_bytes);
        memcpy(&y, (const char *)&b + s * in_bytes, in_bytes);
        const vblock z = compute<Row>(args, x, y);
        memcpy((char *)&out + s * out_bytes, &z, out_bytes);
    }
    return out;
}

/* Packets `first`, `first` + blockDim.x, ...: neighbouring threads touch neighbouring vectors. */
template <class Row> LANE_FN void compute_in_flight(const kernel_args &args, uint64_t first) {
    const step_layout layout = Row::layout();
    const int in_vectors = packet_elements(layout) * layout.in_bytes / VECTOR_BYTES;
    const int out_vectors = packet_elements(layout) * layout.out_bytes / VECTOR_BYTES;
    packet a[PACKETS_IN_FLIGHT] = {}, b[PACKETS_IN_FLIGHT] = {};
    UNROLLED for (int p = 0; p < PACKETS_IN_FLIGHT; p++) {
        const uint64_t index = first + (uint64_t)p * blockDim.x;
        if (layout.inputs > 0 && index < args.packets)
            a[p] = load_packet(args.in[0], args.head, index, in_vectors);
        if (layout.inputs > 1 && index < args.packets)
            b[p] = load_packet(args.in[1], args.head, index, in_vectors);
    }
    UNROLLED for (int p = 0; p < PACKETS_IN_FLIGHT; p++) {
        const uint64_t index = first + (uint64_t)p * blockDim.x;
        if (index < args.packets)
            store_packet(args.out, args.head, index, out_vectors,
                         compute_packet<Row>(args, a[p], b[p]));
    }
}

/* Contiguous arrays that all reach a multiple of 16 bytes after `head` elements. The grid's first
 * threads also take one element each of the head and of the tail. */
template <class Row>
static __global__ void __launch_bounds__(MAX_BLOCK_THREADS) vector(const kernel_args args) {
    ROLLED for (uint64_t first = block_start() * PACKETS_IN_FLIGHT + threadIdx.x;
                first < args.packets; first += grid_threads() * PACKETS_IN_FLIGHT)
        compute_in_flight<Row>(args, first);

    const int elements = packet_elements(Row::layout());
    const uint64_t thread = block_start() + threadIdx.x;
    const uint64_t edge = thread < args.head ? thread : thread + args.packets * elements;
    if (elements > 1 && edge < args.n)
        compute_alone<Row>(args, edge, true);
}
