/* The oracle is slow, so it sees only the rows on which the two builds give different bits. */
#include "gate/builds/accuracy.h"

#include <string.h>

#include "runtime/arrays/cast.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "verify/samples.h"
#include "verify/verify.h"

enum { HARD_PROBES = 2048, TYPICAL_PROBES = 512 };

/* The verifier's kinds of input, for one cell. */
typedef struct {
    subject subject;
    elt_params_copy params;
    size_t n;
    char in[ELT_MAX_INPUTS][MAX_EVERY_SAMPLE * ELT_MAX_ELEMENT_BYTES];
    char out[2][ELT_MAX_OUTPUTS][MAX_EVERY_SAMPLE * ELT_MAX_ELEMENT_BYTES];
} probe;

/* One row on one side, as a variant for the verifier. */
typedef struct {
    elt_variant variant;
    const build_row *row;
    const library *lib;
} entrant;

static elt_status run_entrant(void *state, const elt_variant *v, size_t n, const elt_arrays *x) {
    (void)state;
    const entrant *s = (const entrant *)v;
    elt_call call = row_aim(s->row, s->lib);
    call_set_arrays(&call, n, x);
    row_apply(s->row, s->lib, &call);
    return ELT_OK;
}

static entrant entrant_of(const build_row *row, const library *lib) {
    const elt_variant_def def = {.op = row->cell.op,
                                 .dtype = row->cell.dtype,
                                 .name = row->variant,
                                 .algorithm = row->variant,
                                 .flags = row->tier == ELT_TIER_FAST ? ELT_VARIANT_FAST : 0};
    return (entrant){{.def = def}, row, lib};
}

static void draw_more(probe *p, size_t n, __typeof__(hard_samples) *draw) {
    void *arrays[] = {p->in[0], p->in[1], p->in[2]};
    for (int k = 0; k < operand_count(&p->subject); k++)
        arrays[k] = operand_at(&p->subject, arrays, k, p->n);
    draw(&p->subject, &(random_source){1}, n, arrays);
    p->n += n;
}

static void prepare_probe(probe *p, cell c) {
    void *const arrays[] = {p->in[0], p->in[1], p->in[2]};
    p->subject = subject_of(c.op, c.dtype, 0, &p->params);
    if (elt_is_reduction(c.op)) { /* in whose row one special value would hide all others */
        p->n = 0;
        draw_more(p, HARD_PROBES - 1, typical_samples);
        return;
    }
    if (has_few_inputs(&p->subject)) {
        p->n = every_sample(&p->subject, arrays);
        return;
    }
    p->n = special_samples(&p->subject, arrays);
    draw_more(p, HARD_PROBES, hard_samples);
    draw_more(p, TYPICAL_PROBES, typical_samples);
}

static bool bits_differ(const entrant sides[2], probe *p) {
    elt_arrays x = arguments_from(&p->subject, (void *[]){p->in[0], p->in[1], p->in[2]}, 0);
    const elt_signature *s = &p->subject.signature;
    for (int side = BASE; side <= HEAD; side++) {
        for (uint32_t k = 0; k < s->outputs; k++)
            x.out[k] = p->out[side][k];
        run_entrant(NULL, &sides[side].variant, p->n, &x);
    }
    bool differ = false;
    for (uint32_t k = 0; k < s->outputs; k++)
        differ |= memcmp(p->out[BASE][k], p->out[HEAD][k],
                         elt_results_of_row(p->subject.op, p->n) * s->out_bytes[k]) != 0;
    return differ;
}

static void judge(const build_row *row, const verdict sides[2], double slack, comparison *c) {
    const verdict *base = &sides[BASE], *head = &sides[HEAD];
    if (head->max_error > base->max_error + slack || (base->passed && !head->passed))
        comparison_add(c, OUTCOME_LESS_ACCURATE, format_text("%s", row->name),
                       format_text("%.3g ULP, was %.3g; worst at %s", head->max_error,
                                   base->max_error, head->worst_input));
}

/* `entrants` are pairs of one cell, BASE first. Each is held to the bound of its own tier. */
static void verify_pairs(const entrant *entrants, size_t count, double slack, comparison *c) {
    SCOPED const elt_variant **variants = allocate(count, sizeof(const elt_variant *));
    SCOPED verdict *verdicts = allocate(count, sizeof *verdicts);
    for (size_t i = 0; i < count; i++)
        variants[i] = &entrants[i].variant;
    const cell checked = entrants->row->cell;
    verify_quickly(checked.op, checked.dtype, ELT_TIER_FAST, variants, count,
                   &(variant_runner){.run = run_entrant}, verdicts);
    for (size_t i = 0; i < count; i += 2)
        judge(entrants[i].row, &verdicts[i], slack, c);
}

void compare_accuracy(const library libs[2], row_list list, double slack, comparison *c) {
    SCOPED entrant *changed = allocate(2 * list.count, sizeof *changed);
    SCOPED probe *p = allocate(1, sizeof *p);
    size_t total = 0;
    for (const build_row *row = list.rows, *end = list.count ? row + list.count : row;
         row != end;) {
        prepare_probe(p, row->cell);
        size_t count = 0;
        for (; row < end && row->cell.op == p->subject.op && row->cell.dtype == p->subject.dtype;
             row++) {
            /* A plan gives the same bits at every size, and a formula those of its ops. */
            if (row->formula ||
                (!row->pin && (row->n != IN_CACHE_SIZE || row->inputs != USUAL_INPUTS)))
                continue;
            changed[count + BASE] = entrant_of(row, &libs[BASE]);
            changed[count + HEAD] = entrant_of(row, &libs[HEAD]);
            count += bits_differ(changed + count, p) ? 2 : 0;
        }
        if (count)
            verify_pairs(changed, count, slack, c);
        total += count / 2;
    }
    comparison_note(c, format_text("Accuracy: %zu rows gave other bits than before, and were "
                                   "checked against the oracle.",
                                   total));
}
