/* NumPy turns the floating-point flags into warnings, and those of our kernels mean nothing. So we
 * drop ours, screen each block of results, and run the original loop on the unusual elements. A
 * block's inputs stay intact until then, also in a call in place. */
#include "python/native/numpy/shared_loop.h"

#include <fenv.h>
#include <string.h>

#include "runtime/api/quick.h"
#include "runtime/base/strided.h"

enum { BLOCK_BYTES = 8192, BATCH = 64, MOST_INPUTS = 2 };
enum { REPORTED_FLAGS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW };

typedef struct {
    _Alignas(64) char bytes[BLOCK_BYTES];
} buffer;

/* Contiguous arrays, of which the output overlaps no input. */
typedef struct {
    size_t n;
    const char *in[MOST_INPUTS];
    char *out;
} block;

/* ---- Our kernel ---- */

static __attribute__((noinline)) bool run_any_kernel(elt_op op, const elt_cell *cell,
                                                     const block *b) {
    const elt_arrays x = {.in = {b->in[0], b->in[1]}, .out = {b->out}};
    const elt_call call = elt_call_on(op, &cell->signature, b->n, &x);
    const int before = fetestexcept(REPORTED_FLAGS);
    const elt_status status = elt_apply(&call);
    const int raised = fetestexcept(REPORTED_FLAGS) & ~before;
    if (raised)
        feclearexcept(raised);
    return status == ELT_OK;
}

/* Leaves the reported flags as they were. Only a plugin's kernel can fail. */
static inline bool run_kernel(elt_op op, const elt_cell *cell, const block *b) {
#ifdef __x86_64__
    /* fenv.h is slow here, as it also tends the x87, which lane kernels never use. */
    const uint32_t before = elt_read_control();
    const elt_variant *v =
        elt_is_quick(cell, b->n) ? elt_quick_variant(cell, ELT_TIER_ACCURATE, b->n) : NULL;
    if (v && v->is_lane_kernel && (before & ELT_CONTROL_BITS) == ELT_DEFAULT_CONTROL) {
        v->def.kernel(b->n, b->in[0], b->in[1], b->out, NULL, &v->context);
        if ((elt_read_control() ^ before) & REPORTED_FLAGS)
            __builtin_ia32_ldmxcsr(before);
        return true;
    }
#endif
    return run_any_kernel(op, cell, b);
}

/* ---- The unusual elements ---- */

static inline void copy_element(char *to, const char *from, size_t bytes) {
    if (bytes == 8)
        memcpy(to, from, 8);
    else if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, 16);
}

static void run_original(const shared_loop *loop, const block *b, void *data) {
    char *operands[] = {(char *)b->in[0], (char *)b->in[1], NULL};
    const Py_ssize_t steps[] = {loop->bytes, loop->bytes, loop->bytes};
    operands[loop->inputs] = b->out;
    loop->original(operands, &(Py_ssize_t){(Py_ssize_t)b->n}, steps, data);
}

/* Elements of a block that wait for the original loop. */
typedef struct {
    size_t n;
    uint16_t index[BATCH];
    bool takes_value[BATCH];
} batch;

static void run_batch(const shared_loop *loop, const block *b, const batch *chosen, void *data) {
    _Alignas(64) char in[MOST_INPUTS][BATCH * ELT_MAX_ELEMENT_BYTES], out[sizeof in[0]];
    const size_t bytes = loop->bytes;
    for (int k = 0; k < MOST_INPUTS && b->in[k]; k++)
        for (size_t i = 0; i < chosen->n; i++)
            copy_element(in[k] + i * bytes, b->in[k] + chosen->index[i] * bytes, bytes);
    run_original(loop, &(block){chosen->n, {in[0], in[1]}, out}, data);
    for (size_t i = 0; i < chosen->n; i++)
        if (chosen->takes_value[i])
            copy_element(b->out + chosen->index[i] * bytes, out + i * bytes, bytes);
}

/* False if it stopped early, as a new flag has made other marks needless. */
static bool run_marked(const shared_loop *loop, const block *b, const uint64_t *marks, int raised,
                       void *data) {
    const size_t bytes = loop->bytes;
    const int element_shift = __builtin_ctzl(8 * bytes);
    batch chosen;
    chosen.n = 0;
    for (size_t word = 0; word * sizeof *marks < b->n * bytes; word++)
        for (uint64_t left = marks[word]; left; left &= left - 1) {
            if (chosen.n == BATCH) {
                run_batch(loop, b, &chosen, data);
                chosen.n = 0;
                if (!loop->screen.has_limit && fetestexcept(REPORTED_FLAGS) & ~raised)
                    return false;
            }
            const int bit = __builtin_ctzll(left);
            const size_t index = (64 * word + bit) >> element_shift;
            chosen.n -= chosen.n > 0 && chosen.index[chosen.n - 1] == index; /* its other mark */
            chosen.index[chosen.n] = (uint16_t)index;
            chosen.takes_value[chosen.n++] = loop->screen.signs >> bit & 1;
        }
    run_batch(loop, b, &chosen, data);
    return true;
}

static __attribute__((noinline)) void mark_and_run(const shared_loop *loop, const block *b,
                                                   const screened *x, void *data) {
    uint64_t marks[BLOCK_BYTES / sizeof(uint64_t)];
    int raised = fetestexcept(REPORTED_FLAGS);
    while (loop->screen.mark(&loop->screen, x, raised, marks) &&
           !run_marked(loop, b, marks, raised, data))
        raised |= fetestexcept(REPORTED_FLAGS);
}

/* Gives NumPy the elements of a finished block that are unusual, going by these inputs. */
static inline void settle(const shared_loop *loop, const block *b, const char *first,
                          const char *second, void *data) {
    const screened x = {first, second, b->out, b->n * loop->bytes};
    if (!loop->screen.is_usual(&loop->screen, &x))
        mark_and_run(loop, b, &x, data);
}

/* NumPy takes e^-|a - b|, so large inputs are harmless if they lie close together. */
static __attribute__((noinline)) void settle_logaddexp(const shared_loop *loop, const block *b,
                                                       void *data) {
    buffer difference;
    const elt_cell *cell = elt_planned_cell(&elt_cpu, ELT_OP_SUBTRACT, loop->screen.dtype);
    if (run_kernel(ELT_OP_SUBTRACT, cell, &(block){b->n, {b->in[0], b->in[1]}, difference.bytes}))
        settle(loop, b, difference.bytes, NULL, data);
    else
        run_original(loop, b, data);
}

static inline void run_block(const shared_loop *loop, const block *b, void *data) {
    /* A short call gains by this order, as a load after a kernel's masked store has to wait. */
    const screen *s = &loop->screen;
    const size_t bytes = b->n * loop->bytes;
    const bool is_safe = bytes <= SHORT_BYTES && s->input_safe && s->is_safe(s, b->in[0], bytes);
    if (!run_kernel(loop->op, loop->cell, b))
        run_original(loop, b, data);
    else if (loop->op == ELT_OP_LOGADDEXP)
        settle_logaddexp(loop, b, data);
    else if (!is_safe)
        settle(loop, b, b->in[0], b->in[1], data);
}

/* ---- Any layout ---- */

/* Steps count bytes: a field of a structured array need not lie whole elements apart. */
static void copy(size_t n, Py_ssize_t bytes, const char *from, Py_ssize_t from_step, char *to,
                 Py_ssize_t to_step) {
    const int shift = __builtin_ctzl(bytes);
    if (n > 16 && ((from_step | to_step) & (bytes - 1)) == 0)
        elt_copy_strided(n, bytes, from, from_step >> shift, to, to_step >> shift);
    else
        for (; n > 0; n--, from += from_step, to += to_step)
            copy_element(to, from, bytes);
}

/* Whether the kernel can write these n elements where they belong, and spoil no input. */
static inline bool can_write_directly(const shared_loop *loop, size_t n, char *const *operands,
                                      const Py_ssize_t *steps) {
    const uintptr_t out = (uintptr_t)operands[loop->inputs];
    bool can = n == 1 || steps[loop->inputs] == loop->bytes;
    for (int k = 0; k < loop->inputs; k++) {
        const uintptr_t first = (uintptr_t)operands[k], last = first + (n - 1) * steps[k];
        can &= (steps[k] < 0 ? last : first) >= out + n * loop->bytes ||
               (steps[k] < 0 ? first : last) + loop->bytes <= out;
    }
    return can;
}

static __attribute__((noinline)) void run_in_blocks(const shared_loop *loop, char *const *operands,
                                                    size_t n, const Py_ssize_t *steps, void *data) {
    const Py_ssize_t bytes = loop->bytes, out_step = steps[loop->inputs];
    const bool is_direct = can_write_directly(loop, n, operands, steps);
    const size_t most = BLOCK_BYTES >> __builtin_ctzl(bytes);
    buffer in[MOST_INPUTS], out;
    for (size_t done = 0; done < n; done += most) {
        block b = {.n = n - done < most ? n - done : most};
        for (int k = 0; k < loop->inputs; k++) {
            const char *from = operands[k] + (Py_ssize_t)done * steps[k];
            const bool is_packed = steps[k] == bytes || n == 1;
            if (!is_packed && (done == 0 || steps[k] != 0))
                copy(b.n, bytes, from, steps[k], in[k].bytes, bytes);
            b.in[k] = is_packed ? from : in[k].bytes;
        }
        char *to = operands[loop->inputs] + (Py_ssize_t)done * out_step;
        b.out = is_direct ? to : out.bytes;
        run_block(loop, &b, data);
        if (!is_direct)
            copy(b.n, bytes, out.bytes, bytes, to, out_step);
    }
}

/* ---- Calls that stay NumPy's ---- */

/* In reduce and accumulate, each result is the first input of the next. A call on two single
 * numbers, which has steps of zero, goes with them: NumPy tests that the two agree to the bit. */
static bool is_serial(const shared_loop *loop, size_t n, char *const *operands,
                      const Py_ssize_t *steps) {
    return loop->inputs == 2 && ((steps[2] == steps[0] && operands[2] == operands[0] + steps[0]) ||
                                 (n == 1 && steps[0] == 0 && steps[1] == 0));
}

/* NumPy makes these powers a division, a constant, a root, a copy and a product. */
static bool has_simple_exponent(const shared_loop *loop, char *const *operands,
                                const Py_ssize_t *steps) {
    const elt_dtype dtype = loop->screen.dtype;
    if (loop->op != ELT_OP_POW || steps[1] != 0 || (dtype != ELT_F32 && dtype != ELT_F64))
        return false;
    const double e = dtype == ELT_F32 ? *(const float *)operands[1] : *(const double *)operands[1];
    return e == 2 || e == 0.5 || e == -1 || e == 1 || e == 0;
}

void share_call(char **operands, const Py_ssize_t *count, const Py_ssize_t *steps, void *data,
                const shared_loop *loop) {
    const size_t n = (size_t)*count;
    const int last = loop->inputs - 1;
    if (is_serial(loop, n, operands, steps) || has_simple_exponent(loop, operands, steps))
        loop->original(operands, count, steps, data);
    else if (n * loop->bytes <= BLOCK_BYTES &&
             (n == 1 || (steps[0] == loop->bytes && steps[last] == loop->bytes)) &&
             can_write_directly(loop, n, operands, steps))
        run_block(loop, &(block){n, {operands[0], last ? operands[1] : NULL}, operands[last + 1]},
                  data);
    else
        run_in_blocks(loop, operands, n, steps, data);
}
