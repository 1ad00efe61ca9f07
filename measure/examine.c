#include "measure/examine.h"

#include <stdlib.h>
#include <string.h>

#include "support/memory.h"
#include "support/messages.h"

/* All that the child needs, in one block: this is followed by the parts. */
enum { CANDIDATES, VERDICTS, CONTEXT, JOB, PARTS };
typedef struct {
    examination e;
    size_t count, starts[PARTS];
} parcel;

static void *part(parcel *p, int which) { return (char *)p + p->starts[which]; }

static bool any_passed(candidate_list list) {
    for (size_t i = 0; i < list.count; i++)
        if (list.verdicts[i].passed)
            return true;
    return false;
}

static void check_and_work(void *argument) {
    parcel *p = argument;
    const candidate_list all = {p->count, part(p, CANDIDATES), part(p, VERDICTS)};
    SCOPED const void **unblamed = allocate(all.count, sizeof *unblamed);
    candidate_list list = {0, unblamed, allocate(all.count, sizeof(verdict))};
    for (size_t i = 0; i < all.count; i++)
        if (all.verdicts[i].passed)
            unblamed[list.count++] = all.candidates[i];
    p->e.check(list, part(p, CONTEXT));
    for (size_t i = 0, next = 0; i < all.count; i++)
        if (all.verdicts[i].passed)
            all.verdicts[i] = list.verdicts[next++];
    free(list.verdicts);
    if (p->e.work && any_passed(all))
        p->e.work(all, part(p, CONTEXT), part(p, JOB));
}

/* Unless it is done, the verdicts and the job stay as they were. */
static isolation_end attempt(candidate_list list, const examination *e, isolation_limits limits,
                             isolation_failure *failure) {
    const void *const contents[PARTS] = {list.candidates, list.verdicts, e->context, e->job};
    const size_t bytes[PARTS] = {list.count * sizeof(void *), list.count * sizeof(verdict),
                                 e->context_bytes, e->job_bytes};
    if (e->prepare)
        e->prepare(e->job);
    parcel head = {.e = *e, .count = list.count};
    size_t total = sizeof head;
    for (int i = 0; i < PARTS; total += bytes[i++])
        head.starts[i] = total += -total % _Alignof(max_align_t);
    SCOPED parcel *p = memcpy(allocate(total, 1), &head, sizeof head);
    for (int i = 0; i < PARTS; i++)
        if (bytes[i] > 0)
            memcpy(part(p, i), contents[i], bytes[i]);

    const isolation_end end = isolate_in_kept_child(check_and_work, p, total, limits, failure);
    memcpy(list.verdicts, part(p, VERDICTS), bytes[VERDICTS]);
    if (bytes[JOB] > 0)
        memcpy(e->job, part(p, JOB), bytes[JOB]);
    return end;
}

bool fail_candidates(candidate_list list, const isolation_failure *failure) {
    bool any = false;
    for (size_t i = 0; i < list.count; i++) {
        verdict *v = &list.verdicts[i];
        if (v->passed && (!failure->culprit || failure->culprit == list.candidates[i])) {
            *v = (verdict){.bound = v->bound, .max_error = INFINITY};
            memcpy(v->failure, failure->reason, sizeof v->failure);
            any = true;
        }
    }
    return any;
}

/* Other threads were in other candidates, and the damage may be older than the crash. */
static bool fail_those_that_die_alone(candidate_list list, const examination *e,
                                      isolation_limits limits) {
    bool any = false;
    for (size_t i = 0; i < list.count; i++) {
        verdict scratch = list.verdicts[i];
        isolation_failure failure;
        if (scratch.passed && attempt((candidate_list){1, &list.candidates[i], &scratch}, e, limits,
                                      &failure) == ISOLATION_FAILED) {
            failure.culprit = list.candidates[i];
            any |= fail_candidates(list, &failure);
        }
    }
    return any;
}

isolation_end examine(candidate_list list, const examination *e, isolation_limits limits,
                      isolation_failure *failure) {
    while (any_passed(list)) {
        const isolation_end end = attempt(list, e, limits, failure);
        if (end != ISOLATION_FAILED)
            return any_passed(list) ? end : ISOLATION_FAILED;
        if (failure->hung) /* there may be more of its kind */
            limits = isolation_within_deadline(limits);
        else if (e->on_threads && fail_those_that_die_alone(list, e, limits))
            continue;
        if (!failure->culprit || !fail_candidates(list, failure))
            break;
    }
    return ISOLATION_FAILED;
}

void report_examination(const char *title, candidate_list list, candidate_set excused,
                        const char *(*name_of)(const void *candidate), isolation_end end,
                        const isolation_failure *failure) {
    for (size_t i = 0; i < list.count; i++)
        if (!list.verdicts[i].passed && !set_has(excused, i))
            cli_error("%s: %s is left out: %s", title, name_of(list.candidates[i]),
                      list.verdicts[i].failure);
    if (end == ISOLATION_STOPPED && failure->culprit)
        cli_error("%s: %s may be hanging: %s", title, name_of(failure->culprit), failure->reason);
    if (end == ISOLATION_FAILED)
        cli_error("%s is not measured: %s", title,
                  any_passed(list) ? failure->reason : "no variant is left");
}
