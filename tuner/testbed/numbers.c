#include "tuner/testbed/numbers.h"

#include <math.h>
#include <string.h>

#include "runtime/arrays/cast.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "support/random.h"

enum { CHUNK = 512 };

/* Elements are worked on as doubles, of which a complex one has two. */
static size_t parts_of(elt_dtype dtype) {
    return elt_dtype_info(dtype)->kind == ELT_KIND_COMPLEX ? 2 : 1;
}

static void convert(size_t n, elt_dtype from, const void *in, elt_dtype to, void *out) {
    if (from == to)
        memcpy(out, in, n * elt_dtype_info(to)->bytes);
    else
        elt_cast(n, from, in, to, out);
}

static elt_dtype wide_dtype(elt_dtype dtype) { return parts_of(dtype) == 2 ? ELT_C128 : ELT_F64; }

static size_t chunk_at(size_t first, size_t count) {
    return count - first < CHUNK ? count - first : CHUNK;
}

void draw_uniform(const elt_array_request *request, uint64_t seed, void *data) {
    const elt_dtype_def *dtype = elt_dtype_info(request->dtype);
    random_source random = {random_bits(&(random_source){seed})};
    for (size_t i = 0; !elt_is_float(dtype) && i < request->count; i++) {
        const double x =
            fmin(floor(random_between(&random, ceil(request->low), floor(request->high) + 1)),
                 floor(request->high));
        const uint64_t bits =
            x < 0 ? (uint64_t)(int64_t)fmax(x, -0x1p63) : (uint64_t)fmin(x, nextafter(0x1p64, 0));
        memcpy((char *)data + i * dtype->bytes, &bits, dtype->bytes); /* the low bytes */
    }
    for (size_t i = 0; elt_is_float(dtype) && i < request->count; i += CHUNK) {
        double wide[2 * CHUNK];
        const size_t n = chunk_at(i, request->count);
        for (size_t j = 0; j < n * parts_of(request->dtype); j++)
            wide[j] = random_between(&random, request->low, request->high);
        convert(n, wide_dtype(request->dtype), wide, request->dtype,
                (char *)data + i * dtype->bytes);
    }
}

unsigned char poison_byte(elt_dtype dtype, bool is_second) {
    return elt_is_float(elt_dtype_info(dtype)) ? 0xff : is_second ? 0x5a : 0xa5;
}

static bool is_poison(const unsigned char *element, size_t bytes, unsigned char poison) {
    return *element == poison && memcmp(element, element + 1, bytes - 1) == 0;
}

double largest_magnitude(elt_dtype dtype, const void *data, size_t count, unsigned char poison) {
    const size_t bytes = elt_dtype_info(dtype)->bytes, parts = parts_of(dtype);
    double largest = -1, wide[2 * CHUNK];
    for (size_t i = 0; i < count; i += CHUNK) {
        const unsigned char *chunk = (const unsigned char *)data + i * bytes;
        const size_t n = chunk_at(i, count);
        convert(n, dtype, chunk, wide_dtype(dtype), wide);
        for (size_t j = 0; j < n; j++) {
            const double size = parts == 2 ? hypot(wide[2 * j], wide[2 * j + 1]) : fabs(wide[j]);
            if (size > largest && isfinite(size) && !is_poison(chunk + j * bytes, bytes, poison))
                largest = size;
        }
    }
    return largest;
}

/* For elements whose bytes differ. */
static char *describe_element(elt_dtype dtype, size_t index, const unsigned char *found,
                              const unsigned char *expected, double allowed, unsigned char poison) {
    const elt_dtype_def *def = elt_dtype_info(dtype);
    double x[2] = {0}, y[2] = {0};
    convert(1, dtype, found, wide_dtype(dtype), x);
    convert(1, dtype, expected, wide_dtype(dtype), y);
    if (is_poison(found, def->bytes, poison) && (elt_is_float(def) || !(fabs(*x - *y) <= allowed)))
        return format_text("element %zu was not written, or comes from what was not", index);
    if (is_poison(expected, def->bytes, poison) && elt_is_float(def))
        return format_text("element %zu is written, and should be left alone", index);
    for (size_t part = 0; part < parts_of(dtype); part++) {
        const bool agree = x[part] == y[part] || (isnan(x[part]) && isnan(y[part])) ||
                           fabs(x[part] - y[part]) <= allowed;
        if (!agree || (allowed == 0 && def->bytes == 8 && !elt_is_float(def)))
            return format_text("element %zu is %.*g and should be %.*g, to within %.3g", index,
                               def->bytes / parts_of(dtype) < 8 ? 10 : 17, x[part],
                               def->bytes / parts_of(dtype) < 8 ? 10 : 17, y[part], allowed);
    }
    return NULL;
}

/* True only if that is certain. Integers can differ where their doubles do not. */
static bool are_close(elt_dtype dtype, const void *found, const void *expected, size_t n,
                      double allowed) {
    double x[2 * CHUNK], y[2 * CHUNK];
    convert(n, dtype, found, wide_dtype(dtype), x);
    convert(n, dtype, expected, wide_dtype(dtype), y);
    size_t close = 0;
    n *= parts_of(dtype);
    for (size_t i = 0; i < n; i++)
        close += fabs(x[i] - y[i]) < allowed;
    return close == n;
}

char *describe_mismatch(const elt_array_request *request, const void *found, const void *expected,
                        double largest, unsigned char poison) {
    const size_t bytes = elt_dtype_info(request->dtype)->bytes;
    const double allowed = request->tolerance * largest;
    char *words = NULL;
    for (size_t i = 0; !words && i < request->count; i += CHUNK) {
        const unsigned char *x = (const unsigned char *)found + i * bytes;
        const unsigned char *y = (const unsigned char *)expected + i * bytes;
        const size_t n = chunk_at(i, request->count);
        if (memcmp(x, y, n * bytes) == 0 || are_close(request->dtype, x, y, n, allowed))
            continue;
        for (size_t j = 0; !words && j < n; j++, x += bytes, y += bytes)
            if (memcmp(x, y, bytes) != 0)
                words = describe_element(request->dtype, i + j, x, y, allowed, poison);
    }
    return words;
}
