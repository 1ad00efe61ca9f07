#include "cuda/packets.h"

/* Operands are numbered with the inputs first. */
#define OPERAND(of, k) (*((k) < inputs ? &(of).in[k] : &(of).out[(k)-inputs]))

static uint64_t alignment_of_packets(const kernel_array *array, uint64_t packet_elements) {
    const uint64_t bytes = packet_elements * array->stored.bytes;
    return bytes < VECTOR_BYTES ? bytes : VECTOR_BYTES;
}

static bool is_dense(const kernel_array *array) {
    return array->byte_stride == array->stored.bytes;
}

static packet_axis axis_of_size(uint64_t size) {
    uint32_t shift = 31;
    while ((uint64_t)1 << (shift - 31) < size)
        shift++;
    const uint64_t multiplier = (((uint64_t)1 << shift) - 1) / size + 1;
    return (packet_axis){(uint32_t)size, (uint32_t)multiplier, shift, {0}, {0}};
}

/* A row of packets is the first axis, and the outer axes follow. */
static void lay_out_axes(kernel_args *args, uint32_t inputs, uint32_t operands, uint64_t elements) {
    packet_plan *plan = &args->packets;
    plan->axis_count = 1 + args->outer.count;
    plan->axes[0] = axis_of_size((args->row - plan->head) / elements);
    for (int a = 0; a < args->outer.count; a++)
        plan->axes[1 + a] = axis_of_size(args->outer.axes[a].size);
    for (uint32_t k = 0; k < operands; k++) {
        const kernel_array *array = &OPERAND(*args, k);
        OPERAND(plan->axes[0], k) = (int64_t)elements * array->byte_stride;
        for (int a = 0; a < args->outer.count; a++)
            OPERAND(plan->axes[1 + a], k) = OPERAND(args->outer.axes[a], k) * array->stored.bytes;
    }
}

static bool rows_are_aligned(const kernel_args *args, uint32_t inputs, uint32_t k, uint64_t head,
                             uint64_t elements) {
    const kernel_array *array = &OPERAND(*args, k);
    uint64_t offsets = (uintptr_t)array->data + head * array->stored.bytes;
    for (int a = 0; a < args->outer.count; a++)
        offsets |= (uint64_t)OPERAND(args->outer.axes[a], k) * array->stored.bytes;
    return offsets % alignment_of_packets(array, elements) == 0;
}

bool find_packets(const elt_signature *signature, kernel_args *args) {
    const uint32_t inputs = signature->inputs, operands = inputs + signature->outputs;
    const kernel_array *narrowest_dense = args->out;
    uint64_t narrowest = narrowest_dense->stored.bytes, widest = narrowest;
    bool has_axes = args->outer.count > 0;
    for (uint32_t k = 0; k < operands; k++) {
        const kernel_array *array = &OPERAND(*args, k);
        const uint64_t bytes = array->stored.bytes;
        const bool repeats = inputs > 1 && k < inputs && array->byte_stride == 0;
        if (!array->plain || !(repeats || is_dense(array)))
            return false;
        has_axes |= repeats;
        narrowest = bytes < narrowest ? bytes : narrowest;
        widest = bytes > widest ? bytes : widest;
        if (!repeats && bytes < narrowest_dense->stored.bytes)
            narrowest_dense = array;
    }

    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): every op has an output, of 1 byte or more */
    const uint64_t elements = PACKET_ELEMENTS(narrowest, widest);
    const uint64_t head = -(uintptr_t)narrowest_dense->data %
                          alignment_of_packets(narrowest_dense, elements) /
                          narrowest_dense->stored.bytes;
    const bool has_edges = head > 0 || args->row % elements > 0;
    if (args->row < head + elements || (args->outer.count > 0 && has_edges))
        return false;
    packet_plan plan = {.head = head, .count = (args->n - head) / elements};
    if (has_axes && plan.count > INT32_MAX)
        return false;
    for (uint32_t k = 0; k < operands; k++) {
        const kernel_array *array = &OPERAND(*args, k);
        if (is_dense(array) && !rows_are_aligned(args, inputs, k, head, elements))
            return false;
        OPERAND(plan.first, k) = array->data + (int64_t)head * array->byte_stride;
    }
    args->packets = plan;
    if (has_axes)
        lay_out_axes(args, inputs, operands, elements);
    return true;
}
