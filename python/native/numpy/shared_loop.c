/* NumPy turns the floating-point flags into warnings, and those of our kernels mean nothing. So we
 * drop ours, screen each block of results, and run the original loop on the unusual elements. A
 * block's inputs stay intact until then, also in a call in place. */
#include "python/native/numpy/shared_loop.h"

#include <fenv.h>
#include <string.h>

#include "python/native/numpy/candidates.h"
#include "runtime/api/quick.h"
#include "runtime/base/settings.h"
#include "runtime/base/strided.h"

enum { BLOCK_BYTES = 8192, BATCH = 64, MOST_INPUTS = 2 };
enum { REPORTED_FLAGS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW };

typedef struct {
    _Alignas(64) char bytes[BLOCK_BYTES];
} buffer;

/* A thread's stack may be as small as 32 KiB, so its buffers lie elsewhere. */
typedef struct {
    buffer in[MOST_INPUTS], out, difference, saved, theirs;
    uint64_t marks[BLOCK_BYTES / sizeof(uint64_t)];
    bool is_in_use;                 /* while the original loop runs, which could call another */
    const PyObject *plainly_called; /* the ufunc of the innermost call_plainly */
} workspace;

static _Thread_local workspace this_thread;

/* What NumPy has called us with. */
typedef struct {
    const shared_loop *loop;
    char *const *operands;
    const npy_intp *steps;
    void *data;
    workspace *space;
    bool may_gather; /* NumPy's flags would be the same on contiguous copies */
    bool overlaps;   /* the output and an input interleave or are shifted against each other */
} loop_call;

/* The call's elements from `first` on, in contiguous arrays. The output overlaps no input. */
typedef struct {
    size_t first, n;
    const char *in[MOST_INPUTS];
    char *out;
} block;

static inline char *element(const loop_call *c, int operand, size_t index) {
    return c->operands[operand] + (npy_intp)index * c->steps[operand];
}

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

/* Steps count bytes: a field of a structured array need not lie whole elements apart. */
static void copy(size_t n, npy_intp bytes, const char *from, npy_intp from_step, char *to,
                 npy_intp to_step) {
    const int shift = __builtin_ctzl(bytes);
    if (n > 16 && ((from_step | to_step) & (bytes - 1)) == 0)
        elt_copy_strided(n, bytes, from, from_step >> shift, to, to_step >> shift);
    else
        for (; n > 0; n--, from += from_step, to += to_step)
            copy_element(to, from, bytes);
}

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

static void run_original(const loop_call *c, char **operands, size_t n, const npy_intp *steps) {
    c->space->is_in_use = true;
    c->loop->original(operands, &(npy_intp){(npy_intp)n}, steps, c->data);
    c->space->is_in_use = false;
}

/* Runs NumPy on the caller's own arrays. Gives its results, and leaves the output as it was. */
static const char *run_where_they_lie(const loop_call *c, size_t first, size_t n) {
    const int last = c->loop->inputs;
    const npy_intp bytes = c->loop->bytes, step = c->steps[last];
    char *out = element(c, last, first);
    workspace *w = c->space;
    copy(n, bytes, out, step, w->saved.bytes, bytes);
    run_original(c, (char *[]){element(c, 0, first), element(c, 1, first), out}, n, c->steps);
    copy(n, bytes, out, step, w->theirs.bytes, bytes);
    copy(n, bytes, w->saved.bytes, bytes, out, step);
    return w->theirs.bytes;
}

/* Elements of a block that wait for the original loop. */
typedef struct {
    size_t n;
    uint16_t index[BATCH];
    bool takes_value[BATCH];
} batch;

/* Runs NumPy on copies of the chosen elements, in one contiguous call. */
static const char *run_gathered(const loop_call *c, const block *b, const batch *chosen) {
    const npy_intp bytes = c->loop->bytes;
    char *operands[MOST_INPUTS + 1];
    for (int k = 0; k < c->loop->inputs; k++) {
        operands[k] = c->space->saved.bytes + k * BLOCK_BYTES / MOST_INPUTS;
        for (size_t i = 0; i < chosen->n; i++)
            copy_element(operands[k] + i * bytes, b->in[k] + chosen->index[i] * bytes, bytes);
    }
    operands[c->loop->inputs] = c->space->theirs.bytes;
    run_original(c, operands, chosen->n, (npy_intp[]){bytes, bytes, bytes});
    return c->space->theirs.bytes;
}

/* NumPy picks its vector or its scalar code by the layout, and the two raise different flags. So
 * only the elements of contiguous arrays may be gathered. Others run one by one where they lie, or
 * have run with their whole block, if NumPy must see that the operands overlap. */
static void run_batch(const loop_call *c, const block *b, const batch *chosen) {
    const size_t bytes = c->loop->bytes;
    const char *all = c->overlaps     ? c->space->theirs.bytes
                      : c->may_gather ? run_gathered(c, b, chosen)
                                      : NULL;
    for (size_t i = 0; i < chosen->n; i++) {
        const size_t index = chosen->index[i];
        const char *theirs = all ? all + (c->overlaps ? index : i) * bytes
                                 : run_where_they_lie(c, b->first + index, 1);
        if (chosen->takes_value[i])
            copy_element(b->out + index * bytes, theirs, bytes);
    }
}

/* False if it stopped early, as a new flag has made other marks needless. */
static bool run_marked(const loop_call *c, const block *b, int raised) {
    const screen *s = &c->loop->screen;
    const size_t bytes = c->loop->bytes;
    const int element_shift = __builtin_ctzl(8 * bytes);
    batch chosen;
    chosen.n = 0;
    if (c->overlaps)
        run_where_they_lie(c, b->first, b->n);
    for (size_t word = 0; word * sizeof(uint64_t) < b->n * bytes; word++)
        for (uint64_t left = c->space->marks[word]; left; left &= left - 1) {
            if (chosen.n == BATCH) {
                run_batch(c, b, &chosen);
                chosen.n = 0;
                if (!s->has_limit && fetestexcept(REPORTED_FLAGS) & ~raised)
                    return false;
            }
            const int bit = __builtin_ctzll(left);
            const size_t index = (64 * word + bit) >> element_shift;
            chosen.n -= chosen.n > 0 && chosen.index[chosen.n - 1] == index; /* its other mark */
            chosen.index[chosen.n] = (uint16_t)index;
            chosen.takes_value[chosen.n++] = s->signs >> bit & 1;
        }
    run_batch(c, b, &chosen);
    return true;
}

static __attribute__((noinline)) void mark_and_run(const loop_call *c, const block *b,
                                                   const screened *x) {
    const screen *s = &c->loop->screen;
    int raised = fetestexcept(REPORTED_FLAGS);
    while (s->mark(s, x, raised, c->space->marks) && !run_marked(c, b, raised))
        raised |= fetestexcept(REPORTED_FLAGS);
}

/* Gives NumPy the elements of a finished block that are unusual, going by these inputs. */
static inline void settle(const loop_call *c, const block *b, const char *first,
                          const char *second) {
    const screened x = {first, second, b->out, b->n * c->loop->bytes};
    if (!c->loop->screen.is_usual(&c->loop->screen, &x))
        mark_and_run(c, b, &x);
}

/* NumPy takes e^-|a - b|, so large inputs are harmless if they lie close together. */
static __attribute__((noinline)) bool settle_logaddexp(const loop_call *c, const block *b) {
    const elt_cell *cell = elt_planned_cell(&elt_cpu, ELT_OP_SUBTRACT, c->loop->screen.dtype);
    block difference = *b;
    difference.out = c->space->difference.bytes;
    if (!run_kernel(ELT_OP_SUBTRACT, cell, &difference))
        return false;
    settle(c, b, difference.out, NULL);
    return true;
}

static inline __attribute__((always_inline)) void run_block(const loop_call *c, const block *b) {
    const shared_loop *loop = c->loop;
    const screen *s = &loop->screen;
    const size_t bytes = b->n * loop->bytes;
    bool is_done = run_kernel(loop->op, loop->cell, b);
    if (is_done && loop->op == ELT_OP_LOGADDEXP)
        is_done = settle_logaddexp(c, b);
    else if (is_done && !(s->safety && s->is_safe(s, b->in[0], bytes)))
        settle(c, b, b->in[0], b->in[1]);
    if (!is_done)
        memcpy(b->out, run_where_they_lie(c, b->first, b->n), bytes);
}

/* ---- Any layout ---- */

/* Whether an input's n elements all lie before the output's, or all after. */
static inline bool is_apart(const loop_call *c, int input, size_t n) {
    uintptr_t low[2], end[2];
    for (int i = 0; i < 2; i++) {
        const int k = i ? c->loop->inputs : input;
        low[i] = (uintptr_t)element(c, k, c->steps[k] < 0 ? n - 1 : 0);
        end[i] = (uintptr_t)element(c, k, c->steps[k] < 0 ? 0 : n - 1) + c->loop->bytes;
    }
    return low[0] >= end[1] || low[1] >= end[0];
}

static __attribute__((noinline)) void run_in_blocks(loop_call *c, size_t n) {
    const int inputs = c->loop->inputs;
    const npy_intp bytes = c->loop->bytes, *steps = c->steps;
    bool is_direct = n == 1 || steps[inputs] == bytes; /* the kernel writes the output itself */
    for (int k = 0; k < inputs; k++) {
        const bool in_place = c->operands[k] == c->operands[inputs] && steps[k] == steps[inputs];
        is_direct &= is_apart(c, k, n);
        c->overlaps |= !in_place && !is_apart(c, k, n);
        c->may_gather &= steps[k] == bytes && steps[inputs] == bytes;
    }
    if (c->loop->screen.has_limit) { /* NumPy has only scalar code for these */
        c->may_gather = true;
        c->overlaps = false;
    }
    const size_t most = BLOCK_BYTES >> __builtin_ctzl(bytes);
    for (size_t first = 0; first < n; first += most) {
        block b = {.first = first, .n = n - first < most ? n - first : most};
        for (int k = 0; k < inputs; k++) {
            const bool is_packed = steps[k] == bytes || n == 1;
            char *packed = c->space->in[k].bytes;
            if (!is_packed && (first == 0 || steps[k] != 0))
                copy(b.n, bytes, element(c, k, first), steps[k], packed, bytes);
            b.in[k] = is_packed ? element(c, k, first) : packed;
        }
        b.out = is_direct ? element(c, inputs, first) : c->space->out.bytes;
        run_block(c, &b);
        if (!is_direct)
            copy(b.n, bytes, b.out, bytes, element(c, inputs, first), steps[inputs]);
    }
}

/* Whether the caller's arrays form a block as they are. */
static inline bool is_one_block(const loop_call *c, size_t n) {
    const int out = c->loop->inputs, last = out - 1;
    const npy_intp bytes = c->loop->bytes, *steps = c->steps;
    return n * bytes <= BLOCK_BYTES &&
           (((steps[0] ^ bytes) | (steps[last] ^ bytes) | (steps[out] ^ bytes)) == 0 || n == 1) &&
           elt_are_apart(n, c->operands[0], bytes, c->operands[out], bytes) &&
           elt_are_apart(n, c->operands[last], bytes, c->operands[out], bytes);
}

/* ---- Calls that stay NumPy's ---- */

PyObject *call_plainly(ufunc_call *vectorcall, PyObject *ufunc, PyObject *const *args, size_t count,
                       PyObject *keywords) {
    const PyObject *outer = this_thread.plainly_called;
    this_thread.plainly_called = ufunc;
    PyObject *result = vectorcall(ufunc, args, count, keywords);
    this_thread.plainly_called = outer;
    return result;
}

/* In reduce and accumulate, each result is the first input of the next. A call on two single
 * numbers, which has steps of zero, goes with them: NumPy tests that the two agree to the bit. */
static bool is_serial(const loop_call *c, size_t n) {
    const npy_intp *steps = c->steps;
    return (steps[2] == steps[0] && c->operands[2] == c->operands[0] + steps[0]) ||
           (n == 1 && steps[0] == 0 && steps[1] == 0);
}

/* Along an outer axis, reduce takes in a whole row at each step. */
static bool reduces_rows(const loop_call *c) {
    return !c->loop->is_exact && c->operands[2] == c->operands[0] &&
           c->space->plainly_called != (const PyObject *)c->loop->ufunc;
}

/* NumPy's results for these powers are those of a division, a constant, a root, a copy and a
 * product. */
static bool has_simple_exponent(const loop_call *c) {
    const elt_dtype dtype = c->loop->screen.dtype;
    if (c->loop->op != ELT_OP_POW || c->steps[1] != 0)
        return false;
    const void *at = c->operands[1];
    const double e = dtype == ELT_F64   ? *(const double *)at
                     : dtype == ELT_F32 ? *(const float *)at
                     : dtype == ELT_F16 ? elt_f16_to_float(*(const elt_f16 *)at)
                                        : elt_bf16_to_float(*(const elt_bf16 *)at);
    return e == 2 || e == 0.5 || e == -1 || e == 1 || e == 0;
}

static __attribute__((noinline)) void share_any_call(char **operands, const npy_intp *count,
                                                     const npy_intp *steps, void *data,
                                                     const shared_loop *loop) {
    const size_t n = (size_t)*count;
    const bool is_binary = loop->inputs == 2;
    loop_call c = {loop, operands, steps, data, &this_thread, .may_gather = n > 1};
    if (c.space->is_in_use ||
        (is_binary && (is_serial(&c, n) || reduces_rows(&c) || has_simple_exponent(&c))))
        loop->original(operands, count, steps, data);
    else if (is_one_block(&c, n))
        run_block(
            &c,
            &(block){0, n, {operands[0], is_binary ? operands[1] : NULL}, operands[loop->inputs]});
    else
        run_in_blocks(&c, n);
}

/* The commonest short call needs no workspace. It is screened first, as a load after a kernel's
 * masked store has to wait. */
void share_call(char **operands, const npy_intp *count, const npy_intp *steps, void *data,
                const shared_loop *loop) {
    const screen *s = &loop->screen;
    const size_t n = (size_t)*count, bytes = n * loop->bytes;
    if (!(s->safety && bytes <= SHORT_BYTES &&
          is_one_block(&(loop_call){.loop = loop, .operands = operands, .steps = steps}, n) &&
          s->is_safe(s, operands[0], bytes) &&
          run_kernel(loop->op, loop->cell, &(block){0, n, {operands[0]}, operands[1]})))
        share_any_call(operands, count, steps, data, loop);
}

/* ---- Setting up ---- */

static bool has_widest_kernel(elt_op op, elt_dtype dtype) {
    ELT_FOR_EACH_VARIANT(v, op, dtype)
    if (v->def.isa == elt_get_settings()->widest_isa)
        return true;
    return false;
}

bool prepare_shared_loop(shared_loop *loop, const PyUFuncObject *ufunc, elt_op op, elt_dtype dtype,
                         int traits) {
    if (!has_widest_kernel(op, dtype))
        return false;
    const elt_dtype_def *number = elt_dtype_info(dtype);
    loop->ufunc = ufunc;
    loop->op = op;
    loop->cell = elt_planned_cell(&elt_cpu, op, dtype);
    loop->inputs = ufunc->nin;
    loop->bytes = number->bytes;
    loop->is_exact = traits & EXACT && !number->part;
    loop->screen = make_screen(op, dtype, traits);
    switch_shared_loop(loop, false);
    return true;
}

/* Short calls are slower with us. They can stay NumPy's where no bit shows it. */
void switch_shared_loop(shared_loop *loop, bool is_on) {
    loop->fewest = !is_on ? SIZE_MAX : loop->is_exact ? 32 : 1;
}
