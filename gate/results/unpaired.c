#include "gate/results/unpaired.h"

#include <math.h>
#include <stdlib.h>

#include "gate/results/drift.h"
#include "gate/results/machines.h"
#include "support/memory.h"

/* The chance that any unchanged benchmark is called slower, if the model of the noise holds. */
#define FAMILY_RISK 0.01

static char *describe_doubt(estimate e, judgement judged, double allowance, double threshold) {
    if (!e.freedom)
        return format_text("a single repetition");
    return judged == JUDGED_UNSURE && allowance > threshold
               ? format_text("drift could explain %+.0f%%", as_percent(allowance))
               : NULL;
}

/* All of the interval must lie past both the threshold and the drift. */
static void add_timed(comparison *c, result_pair p, drift d, size_t count) {
    estimate e = estimate_unpaired(p.base->ns, p.head->ns);
    if (!e.freedom && d.is_suite) /* a median deviation is worth a third of its samples */
        e = (estimate){e.change, d.scatter, count / 3};
    const double allowance = drift_allowance(d, p), at_least = fmax(c->threshold, allowance);
    const double risk = FAMILY_RISK / (double)count;
    judgement judged = estimate_judge(e, c->threshold, at_least, risk);
    if (c->incomparable && judged != JUDGED_SAME)
        judged = JUDGED_UNSURE;
    finding *f = report_timed(p, judged, describe_doubt(e, judged, allowance, c->threshold), c);
    finding_set_time(f, p.base->ns.mean, e, estimate_visible(e, c->threshold, at_least, risk));
}

void compare_results(const result_file *base, const result_file *head,
                     const unpaired_options *options, comparison *c) {
    if (!options->same_machine)
        note_machines(base->context, head->context, c);
    size_t count;
    result_pair *pairs = match_results(base, head, options->filter, &count, c);
    const drift d = drift_measure(pairs, count);
    for (size_t i = 0; i < count; i++)
        add_timed(c, pairs[i], d, count);
    free(pairs);
    comparison_note(c, format_text("Separate runs cannot cancel the machine's drift. With --run, "
                                   "smaller slowdowns are seen."));
}
