#include "gate/history/yardstick.h"

#include <math.h>
#include <stdlib.h>

#include "gate/history/date.h"
#include "measure/stats.h"
#include "support/json.h"
#include "support/list.h"
#include "support/memory.h"

/* The chances that normal noise takes any benchmark of a file past each bar. */
#define OFTEN_RISK 0.05
#define HARDLY_RISK 0.002

/* The shares of the files that stay within each. The next file may be wilder than any so far, so
 * the second bar has room to spare. */
#define OFTEN_SHARE 0.85
#define HARDLY_SHARE 0.95
#define ROOM 1.5

/* Where failing takes this much more than the threshold, a usual time shows too little to pass. */
#define BLIND log(1.25)

static double date_of(const result_file *file) {
    return parse_date(json_text_at(file->context, "date"));
}

/* The newest time of a benchmark up to a date, or NULL. No time is later than a date of NaN. */
static const timing *time_as_of(const history *h, const series *s, double date) {
    for (size_t i = s ? s->count : 0; i--;)
        if (!(h->runs[s->times[i].run].date > date))
            return &s->times[i];
    return NULL;
}

const char *find_predecessor(const history *h, const result_file *head, bool same_machine) {
    const size_t machine = history_machine(h, head->context, same_machine);
    const double date = date_of(head);
    const history_run *found = NULL;
    FOR_EACH (const benchmark_result, r, head->results, head->count) {
        const timing *t = time_as_of(h, history_series(h, machine, r), date);
        if (t && (!found || &h->runs[t->run] > found))
            found = &h->runs[t->run];
    }
    if (found)
        return found->path;
    FOR_EACH (const history_run, run, h->runs, h->run_count)
        if (!(run->date > date) && (!found || run->machine == machine || found->machine != machine))
            found = run;
    return found ? found->path : NULL;
}

void complete_base(const yardstick *y, result_file *base, const result_file *head, comparison *c) {
    benchmark_result *earlier = allocate(head->count, sizeof *earlier);
    size_t count = 0;
    FOR_EACH (const benchmark_result, r, head->results, head->count) {
        const benchmark_result *own = result_file_find(base, r);
        const timing *t = time_as_of(y->h, history_series(y->h, y->machine, r), y->base_date);
        if (t && r->ns.count && !(own && own->ns.count))
            earlier[count++] = (benchmark_result){
                .name = r->name, .twin = r->twin, .twins = r->twins, .ns = {exp(t->log_ns), 0, 1}};
    }
    result_file_amend(base, earlier, count);
    free(earlier);
    if (count)
        comparison_note(c, format_text("BASE has no time for %zu of HEAD's benchmarks, so their "
                                       "last times in the history stand in.",
                                       count));
}

/* The wildest file never counts: it may hold a slowdown that was undone at once. */
static bars bars_of(const double *wildest, size_t files) {
    if (files < 2)
        return (bars){0, 0};
    const double second = (double)(files - 2) / (double)(files - 1);
    return (bars){stats_quantile(wildest, files, fmin(OFTEN_SHARE, second)),
                  ROOM * stats_quantile(wildest, files, fmin(HARDLY_SHARE, second))};
}

yardstick yardstick_of(const history *h, const result_file *base, const result_file *head,
                       bool same_machine) {
    yardstick y = {.h = h,
                   .machine = history_machine(h, head->context, same_machine),
                   .base_date = date_of(base)};
    double *times = allocate(2 * h->run_count, sizeof *times), *deviations = times + h->run_count;
    FOR_EACH (const series, s, h->series, h->series_count) {
        for (size_t i = 0; s->machine == y.machine && s->trend.fit.count && i < s->count; i++) {
            const size_t run = s->times[i].run;
            times[run] = fmax(times[run], s->trend.residuals[i]);
            deviations[run] = fmax(deviations[run], s->trend.residuals[i] / s->trend.fit.noise);
        }
    }
    for (size_t run = 0; run < h->run_count; run++) {
        times[y.files] = times[run];
        deviations[y.files] = deviations[run];
        y.files += h->runs[run].machine == y.machine;
    }
    y.in_time = bars_of(times, y.files);
    y.in_deviations = bars_of(deviations, y.files);
    free(times);
    return y;
}

/* The fit as of BASE's date, or at the end if it has none. */
static double level_of(const yardstick *y, const series *s) {
    const timing *t = time_as_of(y->h, s, y->base_date);
    return trend_level(&s->trend, t ? (size_t)(t - s->times) : 0);
}

/* Another benchmark's wild run is a precedent only as far as it goes in both measures. */
static bars bars_for(const yardstick *y, const piecewise_fit *fit, size_t count, double threshold) {
    const double spread = fit->noise * sqrt(1 + fit->pieces[fit->count - 1].leverage);
    const estimate normal = {0, spread, fit->freedom};
    const double often = fmax(estimate_margin(normal, OFTEN_RISK / (double)count),
                              fmin(y->in_time.often, y->in_deviations.often * fit->noise));
    const double hardly = fmax(estimate_margin(normal, HARDLY_RISK / (double)count),
                               fmin(y->in_time.hardly, y->in_deviations.hardly * fit->noise));
    return (bars){fmax(often, threshold), fmax(hardly, threshold)};
}

/* HEAD must be slower than both BASE and the level, as BASE may be a wild run, or a new level. */
static judgement judge(double change, double excess, bars b, double threshold, char **detail) {
    if (excess > b.hardly && change > b.often)
        return JUDGED_SLOWER;
    if (excess > b.hardly || change > M_SQRT2 * b.hardly) {
        *detail =
            format_text("BASE is itself %s off its history", show_change(excess - change).text);
        return JUDGED_UNSURE;
    }
    if (fmin(excess, change) > b.often || b.hardly > threshold + BLIND) {
        *detail = format_text("noise could explain %s", show_change(b.hardly).text);
        return JUDGED_UNSURE;
    }
    return excess < -b.hardly && change < -b.often ? JUDGED_FASTER : JUDGED_SAME;
}

bool judge_by_history(result_pair p, size_t count, const void *state, comparison *c) {
    const yardstick *y = state;
    const series *s = history_series(y->h, y->machine, p.head);
    if (!s || !s->trend.fit.count || c->incomparable)
        return false;
    const piecewise_fit *fit = &s->trend.fit;
    const estimate within = estimate_unpaired(p.base->ns, p.head->ns);
    const estimate e = {within.change, M_SQRT2 * fit->noise, fit->freedom};
    const bars b = bars_for(y, fit, count, c->threshold);
    char *detail = NULL;
    judgement judged =
        judge(e.change, log(p.head->ns.mean) - level_of(y, s), b, c->threshold, &detail);
    /* Repetitions that disagree far more than whole files do show a disturbed run. */
    const bool disturbed = within.error > b.hardly;
    if (disturbed && judged != JUDGED_UNSURE &&
        (judged == JUDGED_SLOWER ? within.change < estimate_margin(within, SHOWN_RISK)
                                 : estimate_is_vague(within, c->threshold))) {
        judged = JUDGED_UNSURE;
        detail = format_text("its repetitions disagree");
    }
    finding_set_time(report_timed(p, judged, detail, c), p.base->ns.mean, disturbed ? within : e,
                     b.hardly +
                         estimate_margin((estimate){0, fit->noise, fit->freedom}, SHOWN_RISK));
    return true;
}
