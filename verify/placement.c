#include "verify/placement.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "runtime/arrays/cast.h"
#include "support/memory.h"
#include "verify/fence.h"
#include "verify/samples.h"

enum {
    LINE = 64,
    MARGIN = 128, /* bytes on each side of an array, which must stay as they were */
    SLOT_BYTES = 2 * MARGIN + LINE + PLACEMENT_INPUTS * ELT_MAX_ELEMENT_BYTES,
    SLOTS = ELT_MAX_INPUTS + ELT_MAX_OUTPUTS
};

/* A bit for each input. */
typedef struct {
    unsigned in_place, scalars;
    uint32_t shared_output; /* the one that those in place are */
} arrangement;

typedef struct {
    checker *checker;
    random_source *source;
    arrangement arrangement;
    _Alignas(ELT_MAX_ELEMENT_BYTES) char slots[SLOTS][SLOT_BYTES];
} bench;

/* An array in its slot, and what it held before the call. */
typedef struct {
    char *data;
    const void *contents;
    size_t bytes;
} placed;

static placed place(bench *b, uint32_t slot, elt_dtype dtype, const void *contents, size_t bytes) {
    const size_t alignment = elt_dtype_info(dtype)->alignment;
    char *data = b->slots[slot] + MARGIN + random_below(b->source, LINE / alignment) * alignment;
    memset(data - MARGIN, UNWRITTEN, bytes + 2 * (size_t)MARGIN);
    if (contents)
        memcpy(data, contents, bytes);
    return (placed){data, contents, bytes};
}

static bool is_intact(placed p) {
    return !p.data ||
           (is_unwritten(p.data - MARGIN, MARGIN) && is_unwritten(p.data + p.bytes, MARGIN) &&
            (!p.contents || memcmp(p.data, p.contents, p.bytes) == 0));
}

static elt_arrays lay_out(bench *b, size_t n, placed arrays[SLOTS]) {
    const checker *c = b->checker;
    const elt_signature *s = &c->subject.signature;
    elt_arrays x = arguments_from(&c->subject, c->inputs, 0);
    x.scalars = b->arrangement.scalars;
    for (uint32_t k = 0; k < s->outputs; k++) {
        arrays[k] = place(b, k, s->out[k], NULL, n * s->out_bytes[k]);
        x.out[k] = arrays[k].data;
    }
    for (uint32_t i = 0, slot = ELT_MAX_OUTPUTS; i < s->inputs; i++, slot++) {
        const size_t whole = n * s->in_bytes[i];
        const size_t bytes =
            x.scalars >> i & 1 && whole > ELT_SCALAR_BYTES ? ELT_SCALAR_BYTES : whole;
        if (b->arrangement.in_place >> i & 1) {
            x.in[i] = memcpy(x.out[b->arrangement.shared_output], c->inputs[i], bytes);
        } else {
            arrays[slot] = place(b, slot, s->in[i], c->inputs[i], bytes);
            x.in[i] = arrays[slot].data;
        }
    }
    return x;
}

static void check_call(bench *b, size_t variant, size_t n) {
    checker *c = b->checker;
    placed arrays[SLOTS] = {{0}};
    const elt_arrays x = lay_out(b, n, arrays);
    const placed out = arrays[c->subject.output];
    if (!checker_call(c, variant, n, x, out.data))
        return;
    for (int slot = 0; slot < SLOTS; slot++)
        if (!is_intact(arrays[slot]))
            fail_call(&c->verdicts[variant], n, "wrote outside its output");
    if (memcmp(out.data, c->results[variant], out.bytes) == 0)
        return;

    char whom[80];
    snprintf(whom, sizeof whom, "a call on %zu elements %s", n,
             b->arrangement.in_place  ? "in place"
             : b->arrangement.scalars ? "with a scalar input"
                                      : "at other addresses");
    for (size_t i = 0; i < n && c->verdicts[variant].passed; i++)
        checker_compare(c, variant, i, out.data + i * c->subject.out->bytes, whom);
}

static bool applies(const checker *c, size_t variant, arrangement a) {
    const elt_variant_def *def = &c->check->variants[variant]->def;
    return c->verdicts[variant].passed &&
           (!a.scalars || (def->flags & ELT_VARIANT_TAKES_SCALARS && def->isa != ELT_ISA_CUDA));
}

/* Every length up to two vectors of bytes, or two packets on a GPU. Then they grow by half. */
static size_t next_length(const elt_variant *v, size_t n) {
    const size_t longer = n < (v->def.isa == ELT_ISA_CUDA ? 34 : 130) ? n + 1 : n + n / 2;
    return longer > PLACEMENT_INPUTS && n < PLACEMENT_INPUTS ? PLACEMENT_INPUTS : longer;
}

static void check_arrangement(bench *b, arrangement a) {
    b->arrangement = a;
    for (size_t v = 0; v < b->checker->check->count; v++)
        for (size_t n = 1; n <= PLACEMENT_INPUTS && applies(b->checker, v, a);
             n = next_length(b->checker->check->variants[v], n))
            check_call(b, v, n);
}

static unsigned inputs_as_wide_as(const elt_signature *s, uint32_t output) {
    unsigned inputs = 0;
    for (uint32_t i = 0; i < s->inputs; i++)
        inputs |= (unsigned)(s->in_bytes[i] == s->out_bytes[output] && s->in[i] != ELT_BOOL) << i;
    return inputs;
}

/* Each input in turn is the output, and then all of them are. */
static void check_in_place(bench *b, uint32_t output) {
    checker *c = b->checker;
    const elt_signature *s = &c->subject.signature;
    const unsigned inputs = inputs_as_wide_as(s, output);
    for (uint32_t i = 0; i < s->inputs; i++)
        if (inputs >> i & 1)
            check_arrangement(b, (arrangement){.in_place = 1U << i, .shared_output = output});
    if (__builtin_popcount(inputs) < 2)
        return;
    for (int i = __builtin_ctz(inputs) + 1; i < (int)s->inputs; i++)
        if (inputs >> i & 1)
            memcpy(c->inputs[i], c->inputs[__builtin_ctz(inputs)],
                   (size_t)PLACEMENT_INPUTS * s->in_bytes[i]);
    checker_run(c, PLACEMENT_INPUTS, NULL);
    check_arrangement(b, (arrangement){.in_place = inputs, .shared_output = output});
}

static void check_scalar(bench *b, int input) {
    checker *c = b->checker;
    const size_t bytes = c->subject.signature.in_bytes[input];
    char *const array = c->inputs[input];
    SCOPED char *saved = allocate(PLACEMENT_INPUTS, bytes);
    memcpy(saved, array, PLACEMENT_INPUTS * bytes);
    for (size_t i = 1; i < PLACEMENT_INPUTS; i++)
        memcpy(array + i * bytes, array, bytes);
    checker_run(c, PLACEMENT_INPUTS, NULL);
    check_arrangement(b, (arrangement){.scalars = 1U << input});
    memcpy(array, saved, PLACEMENT_INPUTS * bytes);
}

void check_placements(checker *c, random_source *source) {
    if (!c->check->runner->keeps_places)
        return;
    SCOPED bench *b = allocate(1, sizeof *b);
    b->checker = c;
    b->source = source;
    const elt_signature *s = &c->subject.signature;
    for (uint32_t i = 0; i < s->inputs && s->inputs > 1; i++)
        check_scalar(b, (int)i);
    checker_run(c, PLACEMENT_INPUTS, NULL);
    check_arrangement(b, (arrangement){0});
    for (uint32_t k = 0; k < s->outputs; k++)
        check_in_place(b, k);
}

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Gives the seconds that the long call took. */
static double check_long_call(const verification *alone, size_t n, verdict *found) {
    verdict here;
    checker *c = checker_new(alone, n, &here);
    const size_t bytes = c->subject.out->bytes;
    SCOPED char *out = memset(allocate(n, bytes), UNWRITTEN, n * bytes);
    random_source source = {0};
    typical_samples(&c->subject, &source, n, c->inputs);
    checker_run(c, n, &source);
    const double start = thread_seconds();
    checker_call(c, 0, n, arguments_from(&c->subject, c->inputs, 0), out);
    const double seconds = thread_seconds() - start;

    char whom[48];
    snprintf(whom, sizeof whom, "a call on %zu elements", n);
    const bool is_same = memcmp(out, c->results[0], n * bytes) == 0;
    for (size_t i = 0; !is_same && i < n && here.passed; i++)
        checker_compare(c, 0, i, out + i * bytes, whom);
    merge_verdict(found, &here);
    checker_free(c);
    return seconds;
}

void check_long_calls(const verification *t, size_t variant, verdict *found) {
    enum { SHORTEST = 70001, LONGEST = 5000000, GROWTH = 8 };
    const double affordable_seconds = 0.01;
    verification alone = *t;
    alone.variants += variant;
    alone.count = 1;
    for (size_t n = SHORTEST; n <= LONGEST && found->passed; n = GROWTH * n + 1)
        if (check_long_call(&alone, n, found) > affordable_seconds)
            break;
}
