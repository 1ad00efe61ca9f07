#include "gate/programs/originals.h"

#include <math.h>

#include "support/memory.h"

/* A copy that is so many times quicker than its original is doing other work. */
#define IMPLAUSIBLE_GAIN 3

#define CLOCK_READING_NS 5e3 /* at most, in each repetition */

benchmark_result find_again(const timed_row *r, const result_file *results) {
    const benchmark_result *found = results->count ? result_file_find(results, r->pair.base) : NULL;
    return found ? *found
                 : (benchmark_result){r->pair.base->name, r->pair.base->twin, r->pair.base->twins,
                                      .skipped = "it was not found again under its name"};
}

bool lacks_time(const double ns[SIDE_COUNT]) { return isnan(ns[BASE] + ns[HEAD] + ns[CONTROL]); }

/* Waiting for a CPU must not make an original look slow. It can also end a repetition after one
 * call, whose time is then mostly that of reading the clocks. */
static double least_time(const benchmark_result *r) {
    return fmin(r->least_ns, governing_time(r)) - CLOCK_READING_NS / r->calls;
}

static bool is_implausible(const double *ns, result_pair originals) {
    return least_time(originals.base) > IMPLAUSIBLE_GAIN * ns[BASE] ||
           least_time(originals.head) > IMPLAUSIBLE_GAIN * ns[HEAD];
}

static bool is_odd(const batch *b, size_t i) {
    return lacks_time(b->ns[i]) ||
           (b->seen[i]->is_first && !b->plan.is_long && is_implausible(b->ns[i], b->rows[i]->pair));
}

/* `now` is what the originals give when they are run as the copies were. */
static void judge_fault(const turns *t, const batch *b, size_t i, result_pair now) {
    if (now.head->failed && now.base->ns.count && !b->rows[i]->is_lost) {
        b->rows[i]->is_lost = true;
        report_untimed(now, t->c);
    }
}

/* A benchmark that cannot bear long runs in BASE either keeps the verdict of its brief ones. */
static void judge_odd_row(const turns *t, const batch *b, size_t i, result_pair now) {
    judge_fault(t, b, i, now);
    const benchmark_result *untimed = now.head->ns.count ? now.base : now.head;
    timed_row *r = b->rows[i];
    const bool is_explained = lacks_time(b->ns[i]) ? b->plan.is_long && !now.base->ns.count
                                                   : !is_implausible(b->ns[i], now);
    if (is_explained || r->is_lost)
        return;
    r->is_lost = true;
    report_timed(r->pair, JUDGED_UNSURE,
                 !untimed->ns.count
                     ? format_text("it gives no time on its own: %s", untimed->skipped)
                     : format_text("a copy of the program %s, so it may depend on its folder",
                                   lacks_time(b->ns[i]) ? "gave no time" : "is far quicker"),
                 t->c);
}

static bool consult(const turns *t, const batch *b,
                    void judge(const turns *, const batch *, size_t, result_pair)) {
    bool is_needed = false;
    for (size_t i = 0; i < b->count; i++)
        is_needed |= is_odd(b, i);
    if (!is_needed)
        return true;
    program_outcome base = {0}, head = {0};
    const bool ok = program_run(t->programs[BASE], b->plan, &base) &&
                    program_run(t->programs[HEAD], b->plan, &head);
    for (size_t i = 0; ok && i < b->count; i++) {
        const benchmark_result now[] = {find_again(b->rows[i], &base.results),
                                        find_again(b->rows[i], &head.results)};
        if (is_odd(b, i))
            judge(t, b, i, (result_pair){&now[BASE], &now[HEAD]});
    }
    result_file_free(&base.results);
    result_file_free(&head.results);
    return ok;
}

bool consult_originals(const turns *t, const batch *b) { return consult(t, b, judge_odd_row); }

bool seek_fault_in_originals(const turns *t, const batch *b) { return consult(t, b, judge_fault); }
