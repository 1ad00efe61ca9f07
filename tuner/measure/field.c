#include "tuner/measure/field.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "verify/misses.h"

/* Raise this when the verdicts of earlier releases can no longer be trusted. */
enum { CHECK_REVISION = 1 };

const char *contest_text(contest s, char text[CONTEST_TEXT_SIZE]) {
    const bool usual = s.tier == ELT_TIER_ACCURATE;
    snprintf(text, CONTEST_TEXT_SIZE, "%s %s%s%s", elt_op_info(s.op)->name,
             elt_dtype_info(s.dtype)->name, usual ? "" : " ", usual ? "" : elt_tier_name(s.tier));
    return text;
}

static bool competes(const rig *r, contest s, const elt_variant *v) {
    return r->runs(v) && elt_variant_serves(v, s.tier);
}

static void require_room(const rig *r, contest s) {
    size_t count = 0;
    ELT_FOR_EACH_VARIANT(v, s.op, s.dtype) count += competes(r, s, v);
    char text[CONTEST_TEXT_SIZE];
    if (count > MAX_VARIANTS)
        exit(cli_error("%s has %zu variants, and at most %d can be measured together; load fewer",
                       contest_text(s, text), count, MAX_VARIANTS));
}

void field_require_room(const rig *r, const cell *cells, size_t count, elt_tier tier) {
    for (size_t i = 0; i < count; i++)
        require_room(r, (contest){cells[i].op, cells[i].dtype, tier});
}

field *field_gather(const rig *r, contest s) {
    require_room(r, s);
    field *f = allocate(1, sizeof *f);
    f->contest = s;
    ELT_FOR_EACH_VARIANT(v, s.op, s.dtype) {
        if (competes(r, s, v)) {
            f->variants[f->count] = v;
            f->verdicts[f->count++].passed = true;
        }
    }
    return f;
}

size_t field_index(const field *f, const elt_variant *variant) {
    for (size_t v = 0; v < f->count; v++)
        if (f->variants[v] == variant)
            return v;
    return NO_VARIANT;
}

variant_set field_passed(const field *f) {
    variant_set passed = {0};
    for (size_t v = 0; v < f->count; v++)
        if (f->verdicts[v].passed)
            set_add(&passed, v);
    return passed;
}

size_t field_left_out(const field *f) { return f->count - set_count(field_passed(f)); }

static bool misses_as_expected(const field *f, size_t v) {
    return is_expected_miss(f->variants, f->verdicts, f->count, v);
}

size_t field_faulty(const field *f) {
    size_t count = field_left_out(f);
    for (size_t v = 0; v < f->count; v++)
        count -= misses_as_expected(f, v);
    return count;
}

variant_set field_same_bits(const field *f, size_t v) {
    const variant_set passed = field_passed(f);
    variant_set same = only(v);
    FOR_EACH_IN(other, passed) {
        if (elt_same_bits(f->variants[v], f->variants[other]) &&
            f->verdicts[v].hash == f->verdicts[other].hash)
            set_add(&same, other);
    }
    return same;
}

/* A sum, so that the order in which plugins load does not count. */
uint32_t field_stamp(const field *f) {
    uint32_t stamp = CHECK_REVISION;
    for (size_t v = 0; v < f->count; v++) {
        const elt_variant_def *def = &f->variants[v]->def;
        char text[2 * ELT_MAX_NAME + 32];
        snprintf(text, sizeof text, "%s %s %x", def->name, def->algorithm,
                 def->revision + elt_op_info(def->op)->revision + stamp_of_plugins(f->variants[v]));
        stamp += stamp_of(text, strlen(text));
    }
    return stamp;
}

/* The job follows the verdicts. A whole field would be slow to copy, and is mostly empty. */
typedef struct {
    contest contest;
    const rig *rig;
    void (*work)(const field *, void *);
    size_t count;
    _Alignas(max_align_t) verdict verdicts[];
} examination;

static void *job_of(examination *e) { return e->verdicts + e->count; }

static bool any_passed(const field *f) { return set_count(field_passed(f)) > 0; }

static void verify_and_work(void *argument) {
    examination *e = argument;
    field *f = field_gather(e->rig, e->contest);
    memcpy(f->verdicts, e->verdicts, f->count * sizeof *f->verdicts);
    if (e->rig->enter)
        e->rig->enter();
    const variant_set unblamed = field_passed(f);
    const elt_variant *variants[MAX_VARIANTS];
    verdict *verdicts = allocate(f->count, sizeof *verdicts);
    const variant_runner runner = isolation_watched(e->rig->runner);
    size_t count = 0;
    FOR_EACH_IN(v, unblamed) { variants[count++] = f->variants[v]; }
    verify_quickly(f->contest.op, f->contest.dtype, f->contest.tier, variants, count, &runner,
                   verdicts);
    count = 0;
    FOR_EACH_IN(v, unblamed) { f->verdicts[v] = verdicts[count++]; }
    free(verdicts);
    if (any_passed(f))
        e->work(f, job_of(e));
    memcpy(e->verdicts, f->verdicts, f->count * sizeof *f->verdicts);
    free(f);
}

static isolation_end attempt(field *f, const rig *r, isolation_limits limits, field_task task,
                             isolation_failure *failure) {
    const size_t verdict_bytes = f->count * sizeof *f->verdicts;
    const size_t bytes = sizeof(examination) + verdict_bytes + task.job_size;
    examination *e = allocate(bytes, 1);
    *e = (examination){f->contest, r, task.work, f->count};
    if (task.prepare)
        task.prepare(task.job);
    memcpy(e->verdicts, f->verdicts, verdict_bytes);
    memcpy(job_of(e), task.job, task.job_size);
    const isolation_end end = isolate_job(verify_and_work, e, bytes, limits, failure);
    memcpy(f->verdicts, e->verdicts, verdict_bytes);
    memcpy(task.job, job_of(e), task.job_size);
    free(e);
    return end;
}

/* False if there is nobody to blame, and so no use in trying again. */
static bool blame(field *f, const isolation_failure *failure) {
    const size_t v = field_index(f, failure->culprit);
    if (!set_has(field_passed(f), v))
        return false;
    f->verdicts[v] = isolation_verdict(failure);
    return true;
}

isolation_end field_examine(field *f, const rig *r, isolation_limits limits, field_task task) {
    isolation_failure failure;
    isolation_end end;
    while ((end = attempt(f, r, limits, task, &failure)) == ISOLATION_FAILED &&
           blame(f, &failure) && any_passed(f))
        if (failure.hung) /* there may be more of its kind */
            limits = isolation_within_deadline(limits);

    char text[CONTEST_TEXT_SIZE];
    contest_text(f->contest, text);
    for (size_t v = 0; v < f->count; v++)
        if (misses_as_expected(f, v))
            fprintf(stderr, "%s: %s misses the bound of %g ULP: it is off by %.4g at %s\n", text,
                    f->variants[v]->def.name, f->verdicts[v].bound, f->verdicts[v].max_ulp,
                    f->verdicts[v].worst_input);
        else if (!f->verdicts[v].passed)
            cli_error("%s: %s is left out: %s", text, f->variants[v]->def.name,
                      f->verdicts[v].failure);
    if (end == ISOLATION_STOPPED && failure.culprit)
        cli_error("%s: %s may be hanging: %s", text, failure.culprit->def.name, failure.reason);
    if (end == ISOLATION_STOPPED || (end == ISOLATION_DONE && any_passed(f)))
        return end;
    cli_error("%s is not measured: %s", text,
              any_passed(f) ? failure.reason : "no variant is left");
    return ISOLATION_FAILED;
}
