#include "tuner/tune/summary.h"

#include <math.h>
#include <stdio.h>

/* There is no ratio to a baseline that is missing or failed its check. */
static void tally_add(tally *t, entry_key at, speedup gain) {
    if (!isfinite(gain.mean) || gain.mean == 0)
        return;
    t->count++;
    t->log_sum += log(gain.mean);
    if (gain.best > t->best) {
        t->best = gain.best;
        t->best_at = at;
    }
}

static double tally_mean(const tally *t) { return exp(t->log_sum / (double)t->count); }

static void show_plan(const elt_plan *plan) {
    fprintf(stderr, "%s%s", plan->keeps_default ? "nothing beat the default, " : "",
            plan->bands[0].variant->def.name);
    for (size_t i = 0; i < band_count(plan); i++) {
        const elt_band *band = &plan->bands[i], *before = i ? band - 1 : band;
        const bool is_other = band->variant != before->variant;
        if (is_other || band->threads != before->threads)
            fprintf(stderr, ", from %zu", band_from(plan, i));
        if (is_other)
            fprintf(stderr, " %s", band->variant->def.name);
        if (band->threads != (i ? before->threads : 1))
            fprintf(stderr, " on %d threads", band->threads);
    }
    fputc('\n', stderr);
}

void summary_add(summary *sum, const variant_list *list, const search *s, size_t index,
                 size_t total) {
    const size_t passed = set_count(variants_passed(list));
    sum->checked += list->count;
    sum->left_out += list->count - passed;
    if (!s)
        return;
    sum->tuned++;
    sum->with_threads += elt_band_for(&s->plan, SIZE_MAX)->threads > 1;
    sum->kept_default += s->plan.keeps_default;
    tally_add(&sum->over_libm, list->key, (speedup){s->over_libm, s->over_libm});
    tally_add(&sum->over_default, list->key, search_speedup(s, list, &s->untuned));
    if (s->usage && isfinite(search_usage_ns(s, list, &s->untuned))) {
        sum->workload_untuned_ns += search_usage_ns(s, list, &s->untuned);
        sum->workload_tuned_ns += search_usage_ns(s, list, &s->plan);
    }
    char text[KEY_TEXT_SIZE];
    fprintf(stderr,
            "[%*zu/%zu] %-18s %2zu of %2zu variants passed: ", snprintf(NULL, 0, "%zu", total),
            index + 1, total, key_text(list->key, text), passed, list->count);
    show_plan(&s->plan);
}

void summary_print_gain(const summary *sum) {
    const tally *t = &sum->over_default;
    char text[KEY_TEXT_SIZE];
    if (sum->workload_tuned_ns > 0)
        printf("Expected gain on the workload: %.2fx, from %.4g ms untuned to %.4g ms, on one "
               "thread.\n",
               sum->workload_untuned_ns / sum->workload_tuned_ns, sum->workload_untuned_ns * 1e-6,
               sum->workload_tuned_ns * 1e-6);
    if (t->count > 0)
        printf("Speed over the untuned default: %.2fx (geometric mean of all sizes), up to %.2fx "
               "on %s.\n",
               tally_mean(t), t->best, key_text(t->best_at, text));
    if (sum->kept_default > 0)
        printf("Entries in which nothing beat the default's variants: %zu.\n", sum->kept_default);
}

void summary_print_details(const summary *sum) {
    if (sum->checked > 0)
        printf("Variants checked: %zu; left out: %zu.\n", sum->checked, sum->left_out);
    if (sum->with_threads > 0)
        printf("Entries that gain from threads: %zu. To allow threads, set ELEMTUNE_THREADS=N or "
               "call elt_set_threads.\n",
               sum->with_threads);
    if (sum->over_libm.count > 0)
        printf("Speed over a plain libm loop: %.2fx (geometric mean in cache).\n",
               tally_mean(&sum->over_libm));
}
