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
    for (trend_result result = 0; result <= TREND_GONE; result++) {
        if (history_count(h, result)) {
            fprintf(to, "%s%zu %s%s", separator, history_count(h, result),
                    result == TREND_TOO_SHORT ? "with " : "", trend_result_name(result));
            separator = ", ";
        }
    }
    if (history_gate(h) == GATE_INCONCLUSIVE && !history_count(h, TREND_UNSURE))
        fprintf(to, "; a benchmark needs %d runs on a kind of machine that is in use", FEWEST_RUNS);
    fputc('\n', to);
}

void put_series_summary(FILE *to, const history *h, const series *s) {
    const trend *t = &s->trend;
    fputs(trend_result_name(t->result), to);
    if (t->fit.count) {
        const double from = trend_origin(t);
        char start[TIME_TEXT_SIZE], end[TIME_TEXT_SIZE];
        format_time(start, exp(from));
        format_time(end, exp(t->end));
        fprintf(to, ", %s from %s%s to %s in %zu runs, noise %s", show_change(t->end - from).text,
                from == t->start ? "" : "its best of ", start, end, s->count,
                show_size(t->fit.noise).text);
    }
    if (json_array_size(h->machines) > 1)
        fprintf(to, ", on machine %zu", s->machine + 1);
}

static bool has_no_time_now(const series *s) {
    return s->is_failing || s->trend.result == TREND_GONE;
}

/* It may be the start of a step, which only further runs can show. */
static double newest_excess(const history *h, const series *s) {
    const size_t newest = s->count - 1;
    if (!s->trend.fit.count || has_no_time_now(s))
        return 0;
    const bool is_capped = s->times[newest].log_ns > s->trend.log_ns[newest];
    if (!s->trend.is_outlier[newest] && !is_capped)
        return 0;
    const double excess = s->times[newest].log_ns - s->trend.end;
    return excess > h->threshold ? excess : 0;
}

/* How many of the oldest runs are left out as too fast. They may be the end of a better level. */
static size_t count_early_runs(const history *h, const series *s) {
    size_t count = 0;
    while (s->trend.fit.count && s->trend.is_outlier[count] &&
           s->trend.start - s->times[count].log_ns > h->threshold)
        count++;
    return count;
}

static void put_early_runs(FILE *to, const history *h, const series *s, text_writer *put) {
    const size_t count = count_early_runs(h, s);
    fprintf(to, "%s at ", show_change(s->trend.start - s->times[count - 1].log_ns).text);
    put(to, history_path(h, s, count));
    fprintf(to, ", after only %zu %s: outliers, or a step that is too early to tell\n", count,
            count == 1 ? "run" : "runs");
}

static void put_step(FILE *to, const history *h, const series *s, step each, text_writer *put) {
    const step_files files = files_of_step(h, s, each);
    fprintf(to, "step of %s at ", show_change(each.change).text);
    put(to, files.at);
    if (files.earliest != files.latest) {
        fputs(", or anywhere from ", to);
        put(to, files.earliest);
        fputs(" to ", to);
        put(to, files.latest);
    }
}

static void put_standing(FILE *to, const history *h, const series *s, text_writer *put) {
    if (s->trend.result == TREND_GONE) {
        fputs("last seen in ", to);
        put(to, h->runs[s->last_run].path);
        return;
    }
    fputs(s->trend.result == TREND_UNSURE
              ? "times on another machine, and errors on this one since "
              : "errors since ",
          to);
    put(to, h->runs[s->failing_from].path);
    fputs(": ", to);
    put(to, s->error);
}

void put_series_events(FILE *to, const history *h, const series *s, const char *before,
                       text_writer *put) {
    const trend *t = &s->trend;
    if (count_early_runs(h, s)) {
        fputs(before, to);
        put_early_runs(to, h, s, put);
    }
    for (size_t i = 0; i < t->step_count; i++) {
        fputs(before, to);
        put_step(to, h, s, t->steps[i], put);
        fputc('\n', to);
    }
    if (t->drift)
        fprintf(to, "%sdrift of %s\n", before, show_change(t->drift).text);
    if (newest_excess(h, s))
        fprintf(to, "%sthe newest run is %s: an outlier, or a step that is too new to tell\n",
                before, show_change(newest_excess(h, s)).text);
    if (t->result == TREND_UNSURE && !s->is_failing)
        fprintf(to, "%stoo noisy to show a slowdown\n", before);
    if (has_no_time_now(s)) {
        fputs(before, to);
        put_standing(to, h, s, put);
        fputc('\n', to);
    }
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

static bool has_news(const history *h, const series *s) {
    return s->trend.result < TREND_SAME || s->trend.step_count || s->trend.drift ||
           count_early_runs(h, s) || newest_excess(h, s) || has_no_time_now(s);
}

void write_history_text(FILE *to, const history *h) {
    for (size_t i = 0; i < h->series_count; i++) {
        const series *s = &h->series[i];
        if (!has_news(h, s))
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
