#include "tuner/measure/field.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure/examine.h"
#include "runtime/registry/code.h"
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
    if (count > MAX_CANDIDATES)
        exit(cli_error("%s has %zu variants, and at most %d can be measured together; load fewer",
                       contest_text(s, text), count, MAX_CANDIDATES));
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
    return NO_CANDIDATE;
}

candidate_set field_passed(const field *f) {
    candidate_set passed = {0};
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

candidate_set field_same_bits(const field *f, size_t v) {
    const candidate_set passed = field_passed(f);
    candidate_set same = only(v);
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
                 def->revision + elt_op_info(def->op)->revision +
                     (uint32_t)elt_variant_code(f->variants[v]));
        stamp += stamp_of(text, strlen(text));
    }
    return stamp;
}

typedef struct {
    contest contest;
    const rig *rig;
    void (*work)(const field *, void *);
} setting;

static void check(candidate_list list, const void *context) {
    const setting *s = context;
    if (s->rig->enter)
        s->rig->enter();
    const variant_runner watched = watched_runner(s->rig->runner);
    verify_quickly(s->contest.op, s->contest.dtype, s->contest.tier, (const void *)list.candidates,
                   list.count, &watched, list.verdicts);
}

static void work(candidate_list list, const void *context, void *job) {
    const setting *s = context;
    field *f = field_gather(s->rig, s->contest);
    memcpy(f->verdicts, list.verdicts, f->count * sizeof *f->verdicts);
    s->work(f, job);
    free(f);
}

static const char *name_of(const void *variant) { return ((const elt_variant *)variant)->def.name; }

isolation_end field_examine(field *f, const rig *r, isolation_limits limits, field_task task) {
    const setting s = {f->contest, r, task.work};
    const examination how = {check,    work,     task.prepare,  &s,
                             task.job, sizeof s, task.job_size, .on_threads = false};
    const candidate_list list = {f->count, (const void *)f->variants, f->verdicts};
    isolation_failure failure;
    const isolation_end end = examine(list, &how, limits, &failure);

    char text[CONTEST_TEXT_SIZE];
    contest_text(f->contest, text);
    candidate_set misses = {0};
    for (size_t v = 0; v < f->count; v++) {
        if (!misses_as_expected(f, v))
            continue;
        set_add(&misses, v);
        fprintf(stderr, "%s: %s misses the bound of %g ULP: it is off by %.4g at %s\n", text,
                f->variants[v]->def.name, f->verdicts[v].bound, f->verdicts[v].max_ulp,
                f->verdicts[v].worst_input);
    }
    report_examination(text, list, misses, name_of, end, &failure);
    return end;
}
