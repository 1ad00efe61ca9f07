/* All is inlined with a constant size of element, which makes each copy one move, and with constant
 * strides for the common layouts, which lets the compiler vectorise them. */
#include "runtime/base/strided.h"

#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "runtime/base/wide_cpus.h"

#define INLINE static inline __attribute__((always_inline))

enum { VECTOR = 32, LINE = 64 };
typedef uint64_t vector __attribute__((vector_size(VECTOR), aligned(1), may_alias));

INLINE void copy_line(int64_t length, int64_t bytes, const char *restrict from, int64_t from_stride,
                      char *restrict to, int64_t to_stride) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < length; i++)
        memcpy(to + i * to_stride * bytes, from + i * from_stride * bytes, bytes);
}

INLINE void copy_lines(int64_t length, int64_t lines, int64_t bytes, elt_grid from,
                       int64_t from_stride, elt_grid to, int64_t to_stride) {
    for (int64_t j = 0; j < lines; j++)
        copy_line(length, bytes, from.data + j * from.down * bytes, from_stride,
                  to.data + j * to.down * bytes, to_stride);
}

/* A line's last vector overlaps the one before it, as a scalar tail would take longer than the rest
 * of a short line. */
INLINE void fill_lines(int64_t length, int64_t lines, int64_t bytes, elt_grid from, elt_grid to) {
    const int64_t last = length * bytes - VECTOR;
    for (int64_t j = 0; j < lines; j++) {
        char *line = to.data + j * to.down * bytes;
        uint64_t element = 0;
        memcpy(&element, from.data + j * from.down * bytes, bytes);
        const vector copies =
            (vector){0} + element * (UINT64_MAX / (UINT64_MAX >> (64 - 8 * bytes)));
#pragma GCC unroll 4
        for (int64_t at = 0; at < last; at += VECTOR)
            *(vector *)(line + at) = copies;
        *(vector *)(line + last) = copies;
    }
}

INLINE void copy_by_pairings(int64_t length, int64_t lines, int64_t bytes, elt_grid from,
                             elt_grid to) {
    for (int64_t j = 0; j < lines; j++) {
        const char *source = from.data + j * from.down * bytes;
        char *target = to.data + j * to.down * bytes;
        for (int64_t i = 0; i < length && from.pairings; i++)
            memcpy(target + from.pairings[i].place * bytes,
                   source + from.pairings[i].offset * bytes, bytes);
        for (int64_t i = 0; i < length && to.pairings; i++)
            memcpy(target + to.pairings[i].offset * bytes, source + to.pairings[i].place * bytes,
                   bytes);
    }
}

INLINE void copy_sized(int64_t length, int64_t lines, int64_t bytes, elt_grid from, elt_grid to) {
    const bool vectorises = bytes < ELT_MAX_ELEMENT_BYTES;
    if (from.pairings || to.pairings)
        copy_by_pairings(length, lines, bytes, from, to);
    else if (to.along == 1 && from.along == 0 && vectorises && length * bytes >= VECTOR)
        fill_lines(length, lines, bytes, from, to);
    else if (to.along == 1 && from.along == 0)
        copy_lines(length, lines, bytes, from, 0, to, 1);
    else if (to.along == 1 && from.along == 2 && vectorises)
        copy_lines(length, lines, bytes, from, 2, to, 1);
    else if (to.along == 1 && from.along == -1 && vectorises)
        copy_lines(length, lines, bytes, from, -1, to, 1);
    else
        copy_lines(length, lines, bytes, from, from.along, to, to.along);
}

INLINE void copy_any(int64_t length, int64_t lines, size_t bytes, const elt_grid *from,
                     const elt_grid *to) {
    switch (bytes) {
    case 1:
        copy_sized(length, lines, 1, *from, *to);
        break;
    case 2:
        copy_sized(length, lines, 2, *from, *to);
        break;
    case 4:
        copy_sized(length, lines, 4, *from, *to);
        break;
    case 8:
        copy_sized(length, lines, 8, *from, *to);
        break;
    default:
        copy_sized(length, lines, ELT_MAX_ELEMENT_BYTES, *from, *to);
    }
}

FOR_WIDE_CPUS static __attribute__((noinline)) void
copy_wide(int64_t length, int64_t lines, size_t bytes, const elt_grid *from, const elt_grid *to) {
    copy_any(length, lines, bytes, from, to);
}

static __attribute__((noinline)) void copy_narrow(int64_t length, int64_t lines, size_t bytes,
                                                  const elt_grid *from, const elt_grid *to) {
    copy_any(length, lines, bytes, from, to);
}

#ifdef __x86_64__
#define WIDE_INLINE FOR_WIDE_CPUS INLINE

WIDE_INLINE __m256 evens_of(const char *from, size_t bytes) {
    const __m256 low = _mm256_loadu_ps((const void *)from);
    const __m256 high = _mm256_loadu_ps((const void *)(from + VECTOR));
    const __m256 mixed =
        bytes == 4 ? _mm256_shuffle_ps(low, high, 0x88) : _mm256_shuffle_ps(low, high, 0x44);
    return (__m256)_mm256_permute4x64_pd((__m256d)mixed, 0xd8);
}

WIDE_INLINE __m256 reversed(const char *from, size_t bytes) {
    const __m256 x = _mm256_loadu_ps((const void *)from);
    return bytes == 4 ? _mm256_permutevar8x32_ps(x, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0))
                      : (__m256)_mm256_permute4x64_pd((__m256d)x, 0x1b);
}

/* Writes the LINE bytes from `at` on. */
WIDE_INLINE void gather_line(size_t at, size_t bytes, const char *from, int64_t stride, char *to) {
#pragma GCC unroll 2
    for (size_t v = 0; v < LINE; v += VECTOR)
        _mm256_storeu_ps((void *)(to + at + v),
                         stride == 2 ? evens_of(from + 2 * (at + v), bytes)
                                     : reversed(from + bytes - at - v - VECTOR, bytes));
}

/* The last line overlaps the one before it. The last element goes alone, since the gap after it is
 * not ours to read. */
WIDE_INLINE void gather_lines(size_t n, size_t bytes, const char *from, int64_t stride, char *to) {
    const size_t last = (n - 1) * bytes;
    for (size_t at = 0; at + LINE < last; at += LINE)
        gather_line(at, bytes, from, stride, to);
    gather_line(last - LINE, bytes, from, stride, to);
    memcpy(to + last, from + (int64_t)last * stride, bytes);
}

/* More than a line of elements of 4 or 8 bytes, at stride 2 or -1. These are the commonest gathers,
 * and a walk's tiles are short, so the compiler's scalar tails would cost much. */
FOR_WIDE_CPUS static void gather_quickly(size_t n, size_t bytes, const char *from, int64_t stride,
                                         char *to) {
    if (stride == 2)
        bytes == 4 ? gather_lines(n, 4, from, 2, to) : gather_lines(n, 8, from, 2, to);
    else
        bytes == 4 ? gather_lines(n, 4, from, -1, to) : gather_lines(n, 8, from, -1, to);
}
#endif

void elt_copy_grid(int64_t length, int64_t lines, size_t bytes, const elt_grid *from,
                   const elt_grid *to) {
    if (from->along == 1 && to->along == 1 && !from->pairings && !to->pairings)
        for (int64_t j = 0, size = (int64_t)bytes; j < lines; j++)
            memcpy(to->data + j * to->down * size, from->data + j * from->down * size,
                   (size_t)length * bytes);
    else if (cpu_is_wide())
        copy_wide(length, lines, bytes, from, to);
    else
        copy_narrow(length, lines, bytes, from, to);
}

void elt_copy_strided(size_t n, size_t bytes, const void *from, int64_t from_stride, void *to,
                      int64_t to_stride) {
    char *source = (char *)from, *target = to;
    if (n == 1 || (from_stride == 1 && to_stride == 1)) {
        memcpy(to, from, n * bytes);
        return;
    }
    if (to_stride == -1 && n > 0) { /* the same pairs from the other end, which vectorises */
        source += (int64_t)((n - 1) * bytes) * from_stride;
        target -= (n - 1) * bytes;
        from_stride = -from_stride;
        to_stride = 1;
    }
#ifdef __x86_64__
    if (to_stride == 1 && (from_stride == 2 || from_stride == -1) && (bytes == 4 || bytes == 8) &&
        n * bytes > LINE && cpu_is_wide()) {
        gather_quickly(n, bytes, source, from_stride, target);
        return;
    }
#endif
    elt_copy_grid((int64_t)n, 1, bytes, &(elt_grid){.data = source, .along = from_stride},
                  &(elt_grid){.data = target, .along = to_stride});
}
