/* Whether two machines give the same bits, NaN payloads aside:
 *
 *     same_bits record SAMPLES | ssh other same_bits replay
 *
 * A recording holds its inputs, because drawing them uses libm, which differs between machines. It
 * covers the reproducible tier of every op and dtype, and each vector algorithm that both have. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "support/messages.h"
#include "verify/samples.h"

/* In a recording, the arrays of `n` operands and then of `n` results follow it. One with no op
 * ends the recording. */
typedef struct {
    elt_op op;
    elt_dtype dtype;
    uint32_t output, n, flags;
    char algorithm[ELT_MAX_NAME + 1]; /* empty for the reproducible tier */
} heading;

typedef struct {
    subject cell;
    elt_params_copy params;
    size_t n;
    void *in[ELT_MAX_INPUTS];
    char *expected, *results, *other_output;
} batch;

static size_t input_bytes(const batch *b, int k) {
    return elt_dtype_info(operand_dtype(&b->cell, k))->bytes;
}

static void start_batch(batch *b, elt_op op, elt_dtype dtype, uint32_t output, size_t n) {
    b->cell = subject_of(op, dtype, output, &b->params);
    b->n = n;
    for (int k = 0; k < ELT_MAX_INPUTS; k++)
        b->in[k] = allocate(n, b->cell.in->bytes);
    b->expected = allocate(n, b->cell.out->bytes);
    b->results = allocate(n, b->cell.out->bytes);
    b->other_output = allocate(n, b->cell.out->bytes);
}

static void free_batch(batch *b) {
    for (int k = 0; k < ELT_MAX_INPUTS; k++)
        free(b->in[k]);
    free(b->expected);
    free(b->results);
    free(b->other_output);
}

/* Runs the variant, or with NULL the reproducible tier as a user would call it. */
static bool compute(batch *b, const elt_variant *v) {
    const subject *s = &b->cell;
    elt_arrays x = arguments_from(s, b->in, 0);
    x.out[1 - s->output] = s->def->outputs > 1 ? b->other_output : NULL;
    x.out[s->output] = memset(b->results, 0xa5, b->n * s->out->bytes);
    if (v)
        return elt_run_variant(v, b->n, &x) == ELT_OK;

    elt_call call = elt_call_on(s->op, &s->signature, b->n, &x);
    call.tier = ELT_TIER_REPRODUCIBLE;
    return elt_apply(&call) == ELT_OK;
}

static bool is_vector_code(const elt_variant *v) {
    return v->def.isa != ELT_ISA_SCALAR && elt_variant_runs_here(v);
}

/* ---- Recording ---- */

static void draw_inputs(batch *b, size_t samples) {
    const subject *s = &b->cell;
    if (elt_is_reduction(s->op)) { /* in whose row one special value would hide all others */
        b->n = samples - 1;
        typical_samples(s, &(random_source){1}, b->n, b->in);
        return;
    }
    b->n = has_few_inputs(s) ? every_sample(s, b->in) : varied_samples(s, samples, b->in);
}

static bool record_batch(batch *b, const elt_variant *v) {
    const subject *s = &b->cell;
    heading head = {s->op, s->dtype, s->output, (uint32_t)b->n, v ? v->def.flags : 0, ""};
    snprintf(head.algorithm, sizeof head.algorithm, "%s", v ? v->def.algorithm : "");
    const bool computed = compute(b, v);
    fwrite(&head, sizeof head, 1, stdout);
    for (int k = 0; k < operand_count(s); k++)
        fwrite(b->in[k], input_bytes(b, k), b->n, stdout);
    fwrite(b->results, s->out->bytes, b->n, stdout);
    return computed;
}

static bool record_cell(elt_op op, elt_dtype dtype, uint32_t output, size_t samples) {
    batch b;
    start_batch(&b, op, dtype, output,
                (elt_dtype_info(dtype)->bytes > 2 ? MAX_SPECIAL_SAMPLES : MAX_EVERY_SAMPLE) +
                    samples);
    draw_inputs(&b, samples);
    bool fine = record_batch(&b, NULL);
    const char *previous = "";
    ELT_FOR_EACH_VARIANT(v, op, dtype) {
        if (is_vector_code(v) && strcmp(v->def.algorithm, previous) != 0) {
            fine &= record_batch(&b, v);
            previous = v->def.algorithm;
        }
    }
    free_batch(&b);
    return fine;
}

static bool record(size_t samples) {
    bool fine = true;
    for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++)
        for (elt_op op = 1; op < elt_op_end(); op++)
            for (uint32_t k = 0; k < elt_op_info(op)->outputs && elt_first_variant(op, dtype); k++)
                fine &= record_cell(op, dtype, k, samples);
    if (fine)
        fwrite(&(heading){.op = ELT_OP_NONE}, sizeof(heading), 1, stdout);
    return fine && fflush(stdout) == 0 && !ferror(stdout);
}

/* ---- Replaying ---- */

static elt_wide element(elt_dtype dtype, const void *array, size_t i) {
    elt_wide x;
    read_elements(dtype, 1, (const char *)array + i * elt_dtype_info(dtype)->bytes, &x);
    return x;
}

static bool agrees_at(const batch *b, size_t i, const char *name) {
    const subject *s = &b->cell;
    const size_t at = i * s->out->bytes;
    if (are_same_elements(s->result_dtype, b->results + at, b->expected + at))
        return true;
    const elt_wide here = element(s->result_dtype, b->results, i);
    const elt_wide there = element(s->result_dtype, b->expected, i);

    operands x = {0};
    for (int k = 0; k < operand_count(s); k++)
        x.in[k] = element(operand_dtype(s, k), b->in[k], i);
    char input[3 * NUMBER_TEXT_SIZE], got[NUMBER_TEXT_SIZE], wanted[NUMBER_TEXT_SIZE];
    describe_operands(s, &x, input, sizeof input);
    describe_number(s->out, here, got);
    describe_number(s->out, there, wanted);
    printf("%s %s %s: at %s it gives %s, not %s\n", s->def->name, s->in->name, name, input, got,
           wanted);
    return false;
}

static bool agrees(batch *b, const elt_variant *v) {
    const char *name = v ? v->def.name : "reproducible";
    if (!compute(b, v)) {
        printf("%s %s %s: the call failed\n", b->cell.def->name, b->cell.in->name, name);
        return false;
    }
    for (size_t i = 0; i < b->n; i++)
        if (!agrees_at(b, i, name))
            return false;
    return true;
}

static bool algorithm_agrees(batch *b, const heading *head) {
    bool missing = head->flags & ELT_VARIANT_PORTABLE, fine = true;
    ELT_FOR_EACH_VARIANT(v, head->op, head->dtype) {
        if (is_vector_code(v) && strcmp(v->def.algorithm, head->algorithm) == 0) {
            missing = false;
            fine &= agrees(b, v);
        }
    }
    if (missing)
        printf("%s %s: no vector variant of '%s' runs here\n", b->cell.def->name, b->cell.in->name,
               head->algorithm);
    return fine && !missing;
}

static void read_exactly(void *to, size_t bytes) {
    if (fread(to, 1, bytes, stdin) != bytes)
        exit(cli_error("the recording is cut short"));
}

static bool replay_batch(const heading *head) {
    batch b;
    start_batch(&b, head->op, head->dtype, head->output, head->n);
    for (int k = 0; k < operand_count(&b.cell); k++)
        read_exactly(b.in[k], b.n * input_bytes(&b, k));
    read_exactly(b.expected, b.n * b.cell.out->bytes);
    const bool fine = *head->algorithm ? algorithm_agrees(&b, head) : agrees(&b, NULL);
    free_batch(&b);
    return fine;
}

static bool replay(void) {
    size_t batches = 0, different = 0;
    heading head;
    for (read_exactly(&head, sizeof head); head.op; read_exactly(&head, sizeof head), batches++)
        different += !replay_batch(&head);
    printf("Batches replayed: %zu. Different: %zu.\n", batches, different);
    return batches > 0 && different == 0;
}

int main(int argc, char **argv) {
    if (elt_init() != ELT_OK)
        return cli_error("%s", elt_last_error());
    if (argc == 3 && strcmp(argv[1], "record") == 0)
        return record(strtoul(argv[2], NULL, 10)) ? EXIT_FINE : EXIT_FINDING;
    if (argc == 2 && strcmp(argv[1], "replay") == 0)
        return replay() ? EXIT_FINE : EXIT_FINDING;
    fputs("Usage: same_bits record SAMPLES >FILE, or same_bits replay <FILE\n", stderr);
    return EXIT_USAGE;
}
