#include "gate/results/unpaired.h"

#include <math.h>
#include <stdlib.h>

#include "gate/results/drift.h"
#include "gate/results/machines.h"
#include "support/json.h"
#include "support/memory.h"

/* The chance that any unchanged benchmark is called slower, if the model of the noise holds. */
#define FAMILY_RISK 0.01

static char *describe_doubt(estimate e, judgement judged, double allowance, double threshold) {
    if (!e.freedom)
        return format_text("a single repetition");
    if (judged == JUDGED_UNSURE && e.change <= threshold)
        return format_text("too noisy to show a slowdown");
    if (judged == JUDGED_SAME && e.change < -threshold)
        return format_text("noise or drift could explain the gain");
    return judged == JUDGED_UNSURE && allowance > threshold
               ? format_text("drift could explain %s", show_change(allowance).text)
               : NULL;
}

/* All of the interval must lie past both the threshold and the drift. */
static void add_timed(comparison *c, result_pair p, drift d, size_t count, bool is_one_run) {
    estimate e = estimate_unpaired(p.base->ns, p.head->ns);
    double risk = FAMILY_RISK / (double)count;
    if (!e.freedom && d.is_suite) { /* the allowance is several times this scatter already */
        e = (estimate){e.change, d.scatter, d.freedom};
        risk = SHOWN_RISK;
    }
    const double allowance = drift_allowance(d, p), at_least = fmax(c->threshold, allowance);
    judgement judged = estimate_judge(e, c->threshold, at_least, risk);
    if (judged == JUDGED_SAME ? estimate_is_vague(e, c->threshold) && !is_one_run : c->incomparable)
        judged = JUDGED_UNSURE;
    finding *f = report_timed(p, judged, describe_doubt(e, judged, allowance, c->threshold), c);
    finding_set_time(f, p.base->ns.mean, e, estimate_visible(e, c->threshold, at_least, risk));
}

static void note_method(const unpaired_options *options, size_t alone, size_t count,
                        comparison *c) {
    if (!options->judge)
        comparison_note(c, format_text("Separate runs cannot cancel the machine's drift. With "
                                       "--history or --run, smaller slowdowns are seen."));
    else if (!alone)
        comparison_note(c, format_text("Each benchmark was judged by the noise in its history."));
    else
        comparison_note(c, format_text("The history has too few runs of %zu of %zu benchmarks on "
                                       "this kind of machine, so the two files alone judged them.",
                                       alone, count));
}

void compare_results(const result_file *base, const result_file *head,
                     const unpaired_options *options, comparison *c) {
    if (!options->same_machine)
        note_machines(base->context, head->context, c);
    const bool is_one_run =
        *json_text_at(base->context, "date") && json_equal(base->json, head->json);
    if (is_one_run)
        comparison_note(c, format_text("Both files hold the same run."));
    size_t count, alone = 0;
    result_pair *pairs = match_results(base, head, options->filter, &count, c);
    const drift d = drift_measure(pairs, count, head->context);
    for (size_t i = 0; i < count; i++) {
        if (!options->judge || !options->judge(pairs[i], count, options->judge_state, c)) {
            add_timed(c, pairs[i], d, count, is_one_run);
            alone++;
        }
    }
    free(pairs);
    note_method(options, alone, count, c);
}
