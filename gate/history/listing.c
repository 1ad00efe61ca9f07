#include <math.h>
#include <stdlib.h>

#include "gate/history/output.h"
#include "gate/output/output.h"
#include "gate/results/machines.h"
#include "support/escape.h"

void put_history_tally(FILE *to, const history *h) {
    fprintf(to, "The history of %zu files %s%s at a threshold of %g%%", h->run_count,
            history_gate(h) == GATE_INCONCLUSIVE ? "is " : "", gate_name(history_gate(h)),
            as_percent(h->threshold));
    const char *separator = ": ";
    for (trend_result result = 0; result <= TREND_TOO_SHORT; result++) {
        if (history_count(h, result)) {
            fprintf(to, "%s%zu %s%s", separator, history_count(h, result),
                    result == TREND_TOO_SHORT ? "with " : "", trend_result_name(result));
            separator = ", ";
        }
    }
    if (history_gate(h) == GATE_INCONCLUSIVE)
        fprintf(to, "; a benchmark needs %d runs on one kind of machine", FEWEST_RUNS);
    fputc('\n', to);
}

void put_series_summary(FILE *to, const history *h, const series *s) {
    const trend *t = &s->trend;
    fputs(trend_result_name(t->result), to);
    if (t->result != TREND_TOO_SHORT) {
        char start[TIME_TEXT_SIZE], end[TIME_TEXT_SIZE];
        format_time(start, exp(t->start));
        format_time(end, exp(t->start + t->change));
        fprintf(to, ", %+.1f%% from %s to %s in %zu runs, noise %.1f%%", as_percent(t->change),
                start, end, s->count, as_percent(t->fit.noise));
    }
    if (json_array_size(h->machines) > 1)
        fprintf(to, ", on machine %zu", s->machine + 1);
}

/* It may be the start of a step, which only further runs can show. */
static double newest_excess(const history *h, const series *s) {
    const size_t newest = s->count - 1;
    if (!s->trend.is_outlier[newest] || s->times[newest].run != h->run_count - 1)
        return 0;
    const double excess = s->times[newest].log_ns - s->trend.start - s->trend.change;
    return excess > h->threshold ? excess : 0;
}

void put_series_events(FILE *to, const history *h, const series *s, const char *before,
                       text_writer *put) {
    const trend *t = &s->trend;
    for (size_t i = 0; i < t->step_count; i++) {
        fprintf(to, "%sstep of %+.1f%% at ", before, as_percent(t->steps[i].change));
        put(to, history_path(h, s, t->steps[i].at));
        fputc('\n', to);
    }
    if (t->drift)
        fprintf(to, "%sdrift of %+.1f%%\n", before, as_percent(t->drift));
    if (newest_excess(h, s))
        fprintf(to, "%sthe newest run is %+.1f%%: an outlier, or a step that is too new to tell\n",
                before, as_percent(newest_excess(h, s)));
}

void put_machines(FILE *to, const history *h, const char *before, text_writer *put) {
    for (size_t i = 0; json_array_size(h->machines) > 1 && i < json_array_size(h->machines); i++) {
        char *description = describe_machine(json_array_get(h->machines, i));
        fprintf(to, "%sMachine %zu: ", before, i + 1);
        put(to, description);
        fputc('\n', to);
        free(description);
    }
}

void write_history_text(FILE *to, const history *h) {
    for (size_t i = 0; i < h->series_count; i++) {
        const series *s = &h->series[i];
        if (!s->trend.step_count && !s->trend.drift && !newest_excess(h, s))
            continue;
        put_printable(to, s->name);
        fputs(": ", to);
        put_series_summary(to, h, s);
        fputc('\n', to);
        put_series_events(to, h, s, "    ", put_printable);
    }
    put_machines(to, h, "", put_printable);
    put_history_tally(to, h);
}
