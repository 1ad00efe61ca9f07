#include "tuner/testbed/array.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "measure/isolate.h"
#include "runtime/base/hash.h"
#include "support/memory.h"
#include "tuner/backends/device.h"
#include "tuner/testbed/numbers.h"

enum { FENCE = 1 << 24, MALLOC_OFFSET = 16, FIRST_MARGIN_BYTE = 0x61 };

static size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

static size_t span_of(const trial_array *a) { return (size_t)(a->end - a->first); }

static char *kernels_copy(const trial_array *a) {
    return a->on_gpu ? a->on_gpu + (a->data - a->first) : a->data;
}

static void copy(const trial_array *a, void *to, const void *from, size_t bytes) {
    if (a->on_gpu)
        require_cuda(elt_cuda()->copy(to, from, bytes), NULL);
    else if (to != from)
        memcpy(to, from, bytes);
}

static void *snapshot(const trial_array *a) {
    return memcpy(allocate(a->bytes + 1, 1), a->data, a->bytes);
}

static void protect(const trial_array *a, bool may_write) {
    if (!a->on_gpu && mprotect(a->first, span_of(a), PROT_READ | (may_write ? PROT_WRITE : 0)) != 0)
        isolation_fail("there is no memory for the harness's array %zu", a->number);
}

/* ---- Making ---- */

/* Each array has its own, or a kernel could copy one margin to another unseen. */
static unsigned char margin_byte(const trial_array *a) {
    return (unsigned char)(FIRST_MARGIN_BYTE + a->number);
}

static void lay_margins(const trial_array *a) {
    memset(a->first, margin_byte(a), (size_t)(a->data - a->first));
    memset(a->data + a->bytes, margin_byte(a), (size_t)(a->end - a->data) - a->bytes);
}

static void map(trial_array *a, placement where, size_t alignment, bool on_gpu) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t offset = on_gpu                      ? page
                          : where == PLACED_BY_MALLOC ? round_up(MALLOC_OFFSET, alignment)
                                                      : alignment;
    const size_t span = round_up(offset + a->bytes + (on_gpu ? page : 0), page);
    char *mapping =
        mmap(NULL, span + 2 * (size_t)FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        isolation_fail("there is no memory for the harness's array %zu", a->number);
    a->first = mapping + FENCE;
    a->end = a->first + span;
    a->data = where == PLACED_AT_END && !on_gpu ? a->end - round_up(a->bytes, alignment)
                                                : a->first + offset;
    protect(a, true);
    lay_margins(a);
}

void array_create(trial_array *a, const elt_array_request *request, size_t number, placement where,
                  size_t alignment, bool on_gpu) {
    const elt_dtype_def *dtype = elt_dtype_info(request->dtype);
    *a = (trial_array){.request = *request,
                       .number = number,
                       .bytes = request->count * dtype->bytes,
                       .poison = poison_byte(request->dtype, where != PLACED_BY_MALLOC)};
    map(a, where, alignment > dtype->alignment ? alignment : dtype->alignment, on_gpu);
    if (request->data)
        memcpy(a->data, request->data, a->bytes);
    else if (request->role == ELT_ARRAY_INPUT || request->role == ELT_ARRAY_INOUT)
        draw_uniform(request, number * PLACEMENTS + where, a->data);
    if (request->role == ELT_ARRAY_INPUT)
        a->drawn = elt_hash_bytes(0, a->data, a->bytes);
    if (on_gpu) {
        require_cuda(elt_cuda()->allocate(span_of(a), (void **)&a->on_gpu), NULL);
        require_cuda(elt_cuda()->copy(a->on_gpu, a->first, span_of(a)), NULL);
    }
}

void array_destroy(trial_array *a) {
    if (a->on_gpu)
        elt_cuda()->release(a->on_gpu);
    munmap(a->first - FENCE, span_of(a) + 2 * (size_t)FENCE);
    free(a->initial);
    free(a->expected);
}

/* ---- Before a call ---- */

void *array_hand_over(trial_array *a, bool is_checked) {
    const elt_array_role role = a->request.role;
    if (role == ELT_ARRAY_INPUT && a->initial)
        protect(a, true);
    if (is_checked && (role == ELT_ARRAY_OUTPUT || role == ELT_ARRAY_SCRATCH))
        memset(a->data, a->poison, a->bytes);
    if (is_checked && (role != ELT_ARRAY_INPUT || a->on_gpu)) {
        lay_margins(a);
        copy(a, a->on_gpu ? a->on_gpu : a->first, a->first, span_of(a));
    }
    return kernels_copy(a);
}

void array_restore(const trial_array *a) { copy(a, kernels_copy(a), a->initial, a->bytes); }

/* On the CPU an input that the harness leaves alone stays read-only, and so needs no copy. */
void array_seal(trial_array *a, bool is_first) {
    const bool is_input = a->request.role == ELT_ARRAY_INPUT;
    if (is_first && (is_input || a->request.role == ELT_ARRAY_INOUT)) {
        copy(a, a->data, kernels_copy(a), a->bytes);
        if (!is_input || a->on_gpu || a->drawn != elt_hash_bytes(0, a->data, a->bytes))
            a->initial = snapshot(a);
    } else if (is_input && a->initial) {
        array_restore(a);
    }
    if (is_input && (is_first || a->initial))
        protect(a, false);
}

/* ---- After it ---- */

static bool is_all(const char *from, const char *to, unsigned char byte) {
    return from == to ||
           ((unsigned char)*from == byte && memcmp(from, from + 1, (size_t)(to - from) - 1) == 0);
}

char *array_find_damage(trial_array *a) {
    if (a->on_gpu)
        copy(a, a->first, a->on_gpu, span_of(a));
    const bool is_before = !is_all(a->first, a->data, margin_byte(a));
    if (is_before || !is_all(a->data + a->bytes, a->end, margin_byte(a)))
        return format_text("wrote outside array %zu, %s", a->number,
                           is_before ? "before its start" : "past its end");
    if (a->on_gpu && a->request.role == ELT_ARRAY_INPUT &&
        memcmp(a->data, a->initial, a->bytes) != 0)
        return format_text("wrote to array %zu, which is an input", a->number);
    return NULL;
}

bool array_expect(trial_array *a) {
    if (a->request.role != ELT_ARRAY_OUTPUT && a->request.role != ELT_ARRAY_INOUT)
        return false;
    a->expected = snapshot(a);
    a->largest = largest_magnitude(a->request.dtype, a->expected, a->request.count, a->poison);
    return a->largest >= 0;
}

char *array_find_mismatch(const trial_array *a) {
    SCOPED char *words = a->expected ? describe_mismatch(&a->request, a->data, a->expected,
                                                         fmax(a->largest, 0), a->poison)
                                     : NULL;
    return words ? format_text("is wrong: in array %zu, %s", a->number, words) : NULL;
}

const char *array_explain_fault(const trial_array *a, const void *address) {
    const char *at = address;
    if (a->on_gpu || at < a->first - FENCE || at >= a->end + FENCE)
        return NULL;
    return at < a->data               ? "went outside array %zu, before its start"
           : at >= a->data + a->bytes ? "went outside array %zu, past its end"
                                      : "wrote to array %zu, which is an input";
}
