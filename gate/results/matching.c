#include "gate/results/matching.h"

#include <stdlib.h>

#include "support/list.h"
#include "support/memory.h"

bool report_untimed(result_pair p, comparison *c) {
    if (!p.head) {
        comparison_add(c, OUTCOME_REMOVED, result_label(p.base), NULL);
    } else if (p.head->failed && !(p.base && p.base->failed)) {
        /* Another machine may just lack what the benchmark needs. */
        comparison_add(c, c->incomparable ? OUTCOME_UNSURE : OUTCOME_ERROR, result_label(p.head),
                       format_text("in head: %s", p.head->skipped));
    } else if (!p.base) {
        comparison_add(c, OUTCOME_ADDED, result_label(p.head), NULL);
    } else if (!p.head->ns.count || !p.base->ns.count) {
        const benchmark_result *untimed = p.head->ns.count ? p.base : p.head;
        comparison_add(
            c, OUTCOME_SKIPPED, result_label(untimed),
            format_text("in %s: %s", p.head->ns.count ? "base" : "head", untimed->skipped));
    } else {
        return false;
    }
    return true;
}

finding *report_timed(result_pair p, judgement judged, char *detail, comparison *c) {
    if (p.base->twins != p.head->twins && judged == JUDGED_SLOWER) {
        judged = JUDGED_UNSURE;
        free(detail);
        detail = format_text("%zu had this name and now %zu do, so it may be another benchmark",
                             p.base->twins, p.head->twins);
    }
    return comparison_add(c, outcome_of(judged), result_label(p.base), detail);
}

result_pair *match_results(const result_file *base, const result_file *head, name_filter filter,
                           size_t *count, comparison *c) {
    result_pair *pairs = allocate(base->count, sizeof *pairs);
    *count = 0;
    FOR_EACH (const benchmark_result, a, base->results, base->count) {
        const result_pair p = {a, result_file_find(head, a)};
        if (filter.wanted(a->name, filter.state) && !report_untimed(p, c))
            pairs[(*count)++] = p;
    }
    FOR_EACH (const benchmark_result, b, head->results, head->count)
        if (filter.wanted(b->name, filter.state) && !result_file_find(base, b))
            report_untimed((result_pair){NULL, b}, c);
    return pairs;
}
