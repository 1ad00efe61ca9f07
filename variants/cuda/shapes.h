/* The two launch shapes. A Row has layout() and step(), as the CPU's loops take them; once they
 * are inlined, every count below is a constant and every array lies in registers. */
#pragma once

#include "cuda/element.h"
#include "math/step.h"

LANE_FN int input_bytes(step_layout layout, int i) {
    return i == 0 ? layout.first_bytes : layout.in_bytes;
}

template <class Row> LANE_FN void compute(const kernel_args &args, const vblock *in, vblock *out) {
    const step_output output = Row::step({in[0], in[1], in[2], &args.params, true, false, false});
    out[0] = output.out;
    out[1] = output.second;
}

/* In elements from each operand's first. */
struct row_start {
    int64_t in[ELT_MAX_INPUTS], out[ELT_MAX_OUTPUTS];
};

LANE_FN row_start find_row(const elt_outer_axes &outer, uint64_t row) {
    row_start start = {};
    UNROLLED for (int a = 0; a < ELT_MAX_OUTER_AXES; a++) {
        if (a >= outer.count)
            break;
        const int64_t position = (int64_t)(row % outer.axes[a].size);
        row /= outer.axes[a].size;
        UNROLLED for (int i = 0; i < ELT_MAX_INPUTS; i++) start.in[i] +=
            position * outer.axes[a].in[i];
        UNROLLED for (int i = 0; i < ELT_MAX_OUTPUTS; i++) start.out[i] +=
            position * outer.axes[a].out[i];
    }
    return start;
}

LANE_FN kernel_array moved(kernel_array array, int64_t elements) {
    array.data += elements * array.stored.bytes;
    return array;
}

/* A step may take several elements. This one comes first, and the compiler drops the others. */
template <class Row>
LANE_FN void compute_alone(const kernel_args &args, uint64_t index, row_start row,
                           bool known_plain) {
    const step_layout layout = Row::layout();
    vblock in[ELT_MAX_INPUTS] = {}, out[ELT_MAX_OUTPUTS];
    UNROLLED for (int i = 0; i < layout.inputs; i++) {
        const element x =
            load_element(moved(args.in[i], row.in[i]), index, input_bytes(layout, i), known_plain);
        memcpy(&in[i], &x, input_bytes(layout, i));
    }
    compute<Row>(args, in, out);
    UNROLLED for (int i = 0; i < layout.outputs; i++) {
        element y = {0, 0};
        memcpy(&y, &out[i], layout.out_bytes);
        store_element(moved(args.out[i], row.out[i]), index, layout.out_bytes, known_plain, y);
    }
}

LANE_FN uint64_t grid_threads() { return (uint64_t)gridDim.x * blockDim.x; }
LANE_FN uint64_t block_start() { return (uint64_t)blockIdx.x * blockDim.x; }

/* One element at a time, for any strides, alignment and casts. Unless it is told that one block on
 * a multiprocessor will do, ptxas spills registers to fit more. */
template <class Row>
static __global__ void __launch_bounds__(MAX_BLOCK_THREADS, 1) gridstride(const kernel_args args) {
    ROLLED for (uint64_t i = block_start() + threadIdx.x; i < args.n; i += grid_threads()) {
        const uint64_t row = args.outer.count > 0 ? i / args.row : 0;
        compute_alone<Row>(args, i - row * args.row, find_row(args.outer, row), false);
    }
}

struct packet {
    uint4 vectors[PACKET_BYTES / VECTOR_BYTES];
};

LANE_FN int packet_elements(step_layout layout) {
    const int narrowest =
        layout.first_bytes < layout.out_bytes ? layout.first_bytes : layout.out_bytes;
    const int widest = layout.in_bytes > layout.out_bytes ? layout.in_bytes : layout.out_bytes;
    return PACKET_ELEMENTS(narrowest, widest);
}

/* `bytes` is the size of the array's packets, or of the one element that it repeats. */
LANE_FN packet load_packet(const char *from, int bytes) {
    packet p = {};
    UNROLLED for (int v = 0; v < bytes / VECTOR_BYTES; v++) p.vectors[v] = ((const uint4 *)from)[v];
    if (bytes < VECTOR_BYTES) {
        const element few = load_aligned(from, bytes);
        memcpy(&p, &few, sizeof few);
    }
    return p;
}

/* Copies of the packet's first element, which has this many bytes. */
LANE_FN packet repeated(packet p, int bytes) {
    element x = {0, 0};
    memcpy(&x, &p, bytes);
    if (bytes < 4)
        x.low *= bytes == 1 ? 0x01010101 : 0x10001;
    if (bytes < 8)
        x.low |= x.low << 32;
    if (bytes < 16)
        x.high = x.low;
    UNROLLED for (int v = 0; v < COUNT_OF(p.vectors); v++) memcpy(&p.vectors[v], &x, sizeof x);
    return p;
}

LANE_FN void store_packet(char *to, int bytes, const packet &p) {
    UNROLLED for (int v = 0; v < bytes / VECTOR_BYTES; v++)((uint4 *)to)[v] = p.vectors[v];
    if (bytes < VECTOR_BYTES)
        store_aligned(to, bytes, {p.vectors[0].x | (uint64_t)p.vectors[0].y << 32, 0});
}

template <class Row>
LANE_FN void compute_packet(const kernel_args &args, const packet *in, packet *out) {
    const step_layout layout = Row::layout();
    const size_t out_bytes = (size_t)layout.elements * layout.out_bytes;
    UNROLLED for (int s = 0; s < packet_elements(layout) / layout.elements; s++) {
        vblock x[ELT_MAX_INPUTS] = {}, y[ELT_MAX_OUTPUTS];
        UNROLLED for (int i = 0; i < layout.inputs; i++) {
            const size_t bytes = (size_t)layout.elements * input_bytes(layout, i);
            memcpy(&x[i], (const char *)&in[i] + s * bytes, bytes);
        }
        compute<Row>(args, x, y);
        UNROLLED for (int i = 0; i < layout.outputs; i++) {
            memcpy((char *)&out[i] + s * out_bytes, &y[i], out_bytes);
        }
    }
}

LANE_FN void move_along_axes(const packet_plan &plan, step_layout layout, const uint64_t *indices,
                             packet_place *places) {
    uint32_t rest[PACKETS_IN_FLIGHT];
    UNROLLED for (int p = 0; p < PACKETS_IN_FLIGHT; p++) rest[p] = (uint32_t)indices[p];
    ROLLED for (int a = 0; a < plan.axis_count; a++) {
        const packet_axis &axis = plan.axes[a];
        UNROLLED for (int p = 0; p < PACKETS_IN_FLIGHT; p++) {
            const uint32_t quotient = (uint32_t)((uint64_t)rest[p] * axis.multiplier >> axis.shift);
            const int64_t position = rest[p] - quotient * axis.size;
            rest[p] = quotient;
            UNROLLED for (int i = 0; i < layout.inputs; i++) {
                places[p].in[i] += position * axis.in[i];
            }
            UNROLLED for (int i = 0; i < layout.outputs; i++) {
                places[p].out[i] += position * axis.out[i];
            }
        }
    }
}

LANE_FN void find_places(const packet_plan &plan, step_layout layout, const uint64_t *indices,
                         packet_place *places) {
    UNROLLED for (int p = 0; p < PACKETS_IN_FLIGHT; p++) places[p] = plan.first;
    if (plan.axis_count > 0)
        return move_along_axes(plan, layout, indices, places);
    UNROLLED for (int p = 0; p < PACKETS_IN_FLIGHT; p++) {
        const uint64_t elements = indices[p] * packet_elements(layout);
        UNROLLED for (int i = 0; i < layout.inputs; i++) {
            places[p].in[i] += elements * input_bytes(layout, i);
        }
        UNROLLED for (int i = 0; i < layout.outputs; i++) {
            places[p].out[i] += elements * layout.out_bytes;
        }
    }
}

LANE_FN bool repeats(const kernel_args &args, step_layout layout, int input) {
    return layout.inputs > 1 && args.in[input].byte_stride == 0;
}

/* Packets `first`, `first` + blockDim.x, ...: neighbouring threads touch neighbouring vectors. In
 * place of one past the end, the first is loaded again, so that no branch parts the loads. */
template <class Row> LANE_FN void compute_in_flight(const kernel_args &args, uint64_t first) {
    const step_layout layout = Row::layout();
    const int elements = packet_elements(layout);
    uint64_t indices[PACKETS_IN_FLIGHT];
    bool is_past_end[PACKETS_IN_FLIGHT];
    UNROLLED for (int p = 0; p < PACKETS_IN_FLIGHT; p++) {
        const uint64_t index = first + (uint64_t)p * blockDim.x;
        is_past_end[p] = p > 0 && index >= args.packets.count;
        indices[p] = is_past_end[p] ? first : index;
    }
    packet_place places[PACKETS_IN_FLIGHT];
    find_places(args.packets, layout, indices, places);

    packet in[PACKETS_IN_FLIGHT][ELT_MAX_INPUTS] = {};
    UNROLLED for (int i = 0; i < layout.inputs; i++) {
        const int bytes = input_bytes(layout, i);
        UNROLLED for (int p = 0; p < PACKETS_IN_FLIGHT; p++) {
            in[p][i] = repeats(args, layout, i) ? load_packet(places[p].in[i], bytes)
                                                : load_packet(places[p].in[i], elements * bytes);
        }
    }
    UNROLLED for (int p = 0; p < PACKETS_IN_FLIGHT; p++) {
        if (is_past_end[p])
            break;
        UNROLLED for (int i = 0; i < layout.inputs; i++) {
            if (repeats(args, layout, i))
                in[p][i] = repeated(in[p][i], input_bytes(layout, i));
        }
        packet out[ELT_MAX_OUTPUTS] = {};
        compute_packet<Row>(args, in[p], out);
        UNROLLED for (int i = 0; i < layout.outputs; i++) {
            store_packet(places[p].out[i], elements * layout.out_bytes, out[i]);
        }
    }
}

/* Rows that are aligned for their packets, or in which an input repeats one element. A single row
 * may have a head and a tail, of which the first block's threads take one element each. */
template <class Row>
static __global__ void __launch_bounds__(MAX_BLOCK_THREADS, 1)
    vector(const __grid_constant__ kernel_args args) {
    const packet_plan &plan = args.packets;
    ROLLED for (uint64_t first = block_start() * PACKETS_IN_FLIGHT + threadIdx.x;
                first < plan.count; first += grid_threads() * PACKETS_IN_FLIGHT)
        compute_in_flight<Row>(args, first);

    const int elements = packet_elements(Row::layout());
    if (elements == 1 || blockIdx.x > 0)
        return;
    const uint64_t edge = threadIdx.x + (threadIdx.x < plan.head ? 0 : plan.count * elements);
    if (edge < args.n)
        compute_alone<Row>(args, edge, {}, true);
}
