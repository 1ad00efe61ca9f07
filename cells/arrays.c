#include "cells/arrays.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/arrays/cast.h"
#include "runtime/base/error.h"
#include "runtime/registry/rules.h"
#include "support/random.h"

enum {
    PAGE = 4096,
    /* Arrays start at different offsets in a page, or loads would wait on unrelated stores. */
    STAGGER = 1088,
    /* Large arrays repeat this many elements: too many for a branch predictor to learn. */
    TILE = 1 << 16,
    CHUNK = 256
};

size_t arrays_element_bytes(elt_op op, elt_dtype dtype) {
    const elt_signature s = elt_signature_of(op, dtype);
    return s.in_bytes[0] + s.in_bytes[1] + s.in_bytes[2] + s.out_bytes[1] +
           (elt_gives_rows(op) ? s.out_bytes[0] : 0);
}

/* At most CHUNK elements. */
static void draw(const elt_input_def *range, elt_dtype dtype, size_t n, random_source *random,
                 void *to) {
    const elt_dtype_def *def = elt_dtype_info(dtype);
    const bool is_complex = def->kind == ELT_KIND_COMPLEX;
    if (elt_is_float(def)) {
        double parts[2 * CHUNK];
        for (size_t i = 0; i < (is_complex ? 2 * n : n); i++)
            parts[i] = random_between(random, range->low, range->high);
        elt_cast(n, is_complex ? ELT_C128 : ELT_F64, parts, dtype, to);
    } else if (dtype == ELT_BOOL) {
        for (size_t i = 0; i < n; i++)
            ((uint8_t *)to)[i] = random_bits(random) & 1;
    } else {
        for (size_t i = 0; i < n * def->bytes; i++)
            ((unsigned char *)to)[i] = (unsigned char)(random_bits(random) | 1);
    }
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static void fill_input(elt_op op, uint32_t index, elt_dtype dtype, size_t n, char *to) {
    const size_t bytes = elt_dtype_info(dtype)->bytes, tile = smaller(n, TILE);
    random_source random = {index + 1};
    for (size_t i = 0; i < tile; i += CHUNK)
        draw(&elt_op_info(op)->in[index], dtype, smaller(CHUNK, tile - i), &random, to + i * bytes);
    for (size_t i = tile; i < n; i += tile)
        memcpy(to + i * bytes, to, smaller(tile, n - i) * bytes);
}

static const void *make_params(const bench_arrays *w, elt_params_copy *storage) {
    if (w->signature.inputs > 0)
        return elt_kernel_params(w->op, w->dtype, NULL, storage);
    fill_input(w->op, 0, w->dtype, 1, (char *)storage);
    return storage;
}

static elt_status reserve(bench_arrays *w, size_t bytes) {
    if (bytes <= w->memory_bytes)
        return ELT_OK;
    arrays_free(w);
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return elt_fail(ELT_ERROR_MEMORY, "cannot allocate %zu MiB of arrays: %s", bytes >> 20,
                        strerror(errno));
    madvise(memory, bytes, MADV_HUGEPAGE); /* as NumPy does; timings vary less with them */
    memset(memory, 1, bytes);              /* so that no sample pays for a page fault */
    w->memory = memory;
    w->memory_bytes = bytes;
    return ELT_OK;
}

static size_t array_span(size_t n, size_t element_bytes) {
    return (n * element_bytes + PAGE - 1) / PAGE * PAGE + STAGGER;
}

elt_status arrays_prepare(bench_arrays *w, elt_op op, elt_dtype dtype, size_t capacity) {
    enum { OPERANDS = ELT_MAX_INPUTS + ELT_MAX_OUTPUTS };
    if (capacity > SIZE_MAX / (OPERANDS + 1) / ELT_MAX_ELEMENT_BYTES)
        return elt_fail(ELT_ERROR_MEMORY, "arrays of %zu elements do not fit in memory", capacity);
    const size_t gaps = PAGE + OPERANDS * (PAGE + STAGGER);
    const size_t results = elt_gives_rows(op) ? capacity : smaller(capacity, MOST_TOTALS);
    const size_t total_bytes = elt_gives_rows(op) ? 0 : results * elt_dtype_info(dtype)->bytes;
    const elt_status status =
        reserve(w, gaps + capacity * arrays_element_bytes(op, dtype) + total_bytes);
    if (status != ELT_OK)
        return status;

    const elt_signature s = elt_signature_of(op, dtype);
    *w = (bench_arrays){op, dtype, s, capacity, .memory = w->memory, w->memory_bytes};
    w->x.params = make_params(w, w->memory);
    char *const memory = w->memory;
    size_t next = PAGE;
    for (uint32_t i = 0; i < s.outputs; next += array_span(results, s.out_bytes[i++]))
        w->x.out[i] = memory + next;
    for (uint32_t i = 0; i < s.inputs; next += array_span(capacity, s.in_bytes[i++])) {
        fill_input(op, i, s.in[i], capacity, memory + next);
        w->x.in[i] = memory + next;
    }
    return ELT_OK;
}

void arrays_free(bench_arrays *w) {
    if (w->memory)
        munmap(w->memory, w->memory_bytes);
    *w = (bench_arrays){0};
}
