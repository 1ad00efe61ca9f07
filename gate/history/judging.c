#include "gate/history/judging.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gate/history/presence.h"
#include "support/list.h"
#include "support/memory.h"

/* A filtered or broken run or two do not show that a benchmark was deleted. */
enum { MOST_FILES_MISSED = 2 };

typedef struct {
    size_t runs, first_run;
    bool is_gone;
} machine_use;

/* Also sets each run's `turn`: its place among those of its own machine. */
static machine_use use_of(const history *h, size_t machine, size_t *turn) {
    size_t *seen = allocate(h->run_count, sizeof *seen), count = 0;
    for (size_t run = 0; run < h->run_count; run++) {
        if (h->runs[run].machine == machine) {
            turn[run] = count;
            seen[count++] = run;
        }
    }
    /* A machine counts until another could have had enough runs to be judged. */
    const machine_use use = {count, *seen, is_gone(seen, count, h->run_count, FEWEST_RUNS - 1)};
    free(seen);
    return use;
}

/* What overrides the trend of its times, or TREND_SAME. An error that a machine's first file had
 * already has not begun in this history. */
static trend_result find_standing(series *s, machine_use use, const size_t *turn) {
    size_t *seen = allocate(s->count, sizeof *seen), timed = s->count;
    for (size_t i = 0; i < s->count; i++)
        seen[i] = turn[s->times[i].run];
    const bool gone = use.is_gone || is_gone(seen, s->count, use.runs, MOST_FILES_MISSED);
    free(seen);
    s->last_run = s->times[s->count - 1].run;
    while (timed && isnan(s->times[timed - 1].log_ns))
        timed--;
    if (gone || timed == s->count)
        return gone ? TREND_GONE : TREND_SAME;
    s->is_failing = true;
    s->failing_from = s->times[timed].run;
    return s->failing_from == use.first_run ? TREND_SKIPPED : TREND_ERROR;
}

static trend take_times(series *s) {
    trend t = {.log_ns = allocate(s->count, sizeof *t.log_ns)};
    for (size_t i = 0; i < s->count; i++) {
        if (!isnan(s->times[i].log_ns)) {
            s->times[t.count] = s->times[i];
            t.log_ns[t.count++] = s->times[i].log_ns;
        }
    }
    s->count = t.count;
    return t;
}

/* Then a change of the code may have come with the change of machine. A later time elsewhere shows
 * that this machine just lacks what the benchmark needs. */
static bool had_times_until_its_errors(const history *h, const series *s) {
    bool had_times = false;
    FOR_EACH (const series, other, h->series, h->series_count) {
        if (other->count && strcmp(other->name, s->name) == 0) {
            if (other->times[other->count - 1].run > s->failing_from)
                return false;
            had_times = true;
        }
    }
    return had_times;
}

void history_judge(history *h, double threshold) {
    h->threshold = threshold;
    size_t *turn = allocate(h->run_count, sizeof *turn);
    machine_use *uses = allocate(json_array_size(h->machines), sizeof *uses);
    for (size_t i = 0; i < json_array_size(h->machines); i++)
        uses[i] = use_of(h, i, turn);
    trend *trends = allocate(h->series_count, sizeof *trends);
    for (size_t i = 0; i < h->series_count; i++) {
        series *s = &h->series[i];
        s->trend.result = find_standing(s, uses[s->machine], turn);
        trends[i] = take_times(s);
    }
    trends_find(trends, h->series_count, threshold);
    for (size_t i = 0; i < h->series_count; i++) {
        series *s = &h->series[i];
        if (s->trend.result == TREND_SKIPPED && had_times_until_its_errors(h, s))
            trends[i].result = TREND_UNSURE;
        else if (s->trend.result != TREND_SAME)
            trends[i].result = s->trend.result;
        s->trend = trends[i];
    }
    free(trends);
    free(uses);
    free(turn);
}

static double badness(const trend *t) { return t->end - trend_origin(t); }

/* Among those that end as they began, the ones that changed on the way come first. */
static int worst_first(const void *left, const void *right) {
    const series *a = left, *b = right;
    if (a->trend.result != b->trend.result)
        return a->trend.result < b->trend.result ? -1 : 1;
    if (a->trend.result == TREND_SAME && !a->trend.step_count != !b->trend.step_count)
        return a->trend.step_count ? -1 : 1;
    if (badness(&a->trend) != badness(&b->trend))
        return badness(&a->trend) > badness(&b->trend) ? -1 : 1;
    const int order = strverscmp(a->name, b->name);
    return order ? order : (a->last_run > b->last_run) - (a->last_run < b->last_run);
}

void history_sort(history *h) {
    json_object_clear(h->places);
    if (h->series_count)
        qsort(h->series, h->series_count, sizeof *h->series, worst_first);
}

size_t history_count(const history *h, trend_result result) {
    size_t count = 0;
    for (size_t i = 0; i < h->series_count; i++)
        count += h->series[i].trend.result == result;
    return count;
}

gate history_gate(const history *h) {
    if (history_count(h, TREND_ERROR) || history_count(h, TREND_SLOWER))
        return GATE_FAILED;
    if (history_count(h, TREND_UNSURE))
        return GATE_INCONCLUSIVE;
    return history_count(h, TREND_SAME) || history_count(h, TREND_FASTER) ? GATE_PASSED
                                                                          : GATE_INCONCLUSIVE;
}
