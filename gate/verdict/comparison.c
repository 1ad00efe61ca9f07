#include "gate/verdict/comparison.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure/stats.h"
#include "support/list.h"

static const char *const outcome_names[OUTCOME_COUNT] = {
    [OUTCOME_ERROR] = "error",
    [OUTCOME_LESS_ACCURATE] = "less accurate",
    [OUTCOME_SLOWER] = "slower",
    [OUTCOME_UNSURE] = "unsure",
    [OUTCOME_UNUSED_SLOWER] = "slower but unused",
    [OUTCOME_REMOVED] = "removed",
    [OUTCOME_SKIPPED] = "skipped",
    [OUTCOME_WINNER_CHANGED] = "winner changed",
    [OUTCOME_ADDED] = "added",
    [OUTCOME_FASTER] = "faster",
    [OUTCOME_SAME] = "same"};

const char *outcome_name(outcome kind) { return outcome_names[kind]; }

const char *gate_name(gate g) {
    static const char *const names[] = {
        [GATE_PASSED] = "passed", [GATE_FAILED] = "failed", [GATE_INCONCLUSIVE] = "inconclusive"};
    return names[g];
}

outcome outcome_of(judgement judged) {
    static const outcome outcomes[] = {[JUDGED_SAME] = OUTCOME_SAME,
                                       [JUDGED_FASTER] = OUTCOME_FASTER,
                                       [JUDGED_SLOWER] = OUTCOME_SLOWER,
                                       [JUDGED_UNSURE] = OUTCOME_UNSURE};
    return outcomes[judged];
}

gate outcome_gate(outcome kind) {
    if (kind <= OUTCOME_SLOWER)
        return GATE_FAILED;
    return kind == OUTCOME_UNSURE ? GATE_INCONCLUSIVE : GATE_PASSED;
}

double as_percent(double change) { return 100 * expm1(change); }

change_text show_change(double change) {
    change_text shown = {"over 9999x"};
    if (as_percent(change) < 999.95)
        snprintf(shown.text, sizeof shown.text, "%+.1f%%", as_percent(change));
    else if (exp(change) < 9999.5)
        snprintf(shown.text, sizeof shown.text, "%.0fx", exp(change));
    return shown;
}

change_text show_size(double change) {
    change_text shown = show_change(change);
    if (*shown.text == '+')
        memmove(shown.text, shown.text + 1, sizeof shown.text - 1);
    return shown;
}

finding *comparison_add(comparison *c, outcome kind, char *name, char *detail) {
    c->findings = make_room(c->findings, c->finding_count, sizeof *c->findings);
    finding *added = &c->findings[c->finding_count++];
    *added = (finding){.kind = kind};
    added->name = name;
    added->detail = detail;
    return added;
}

void comparison_note(comparison *c, char *note) {
    c->notes = make_room(c->notes, c->note_count, sizeof *c->notes);
    c->notes[c->note_count++] = note;
}

void finding_set_time(finding *f, double base_ns, estimate change, double visible) {
    f->timed = true;
    f->base_ns = base_ns;
    f->change = change;
    f->visible = visible;
}

char *describe_control(const reading *r) {
    return r->control_differs
               ? format_text("BASE differs from itself by %s", show_change(r->control.change).text)
               : NULL;
}

void note_rounds(const reading *readings, size_t count, comparison *c) {
    size_t rounds = 0, differing = 0;
    FOR_EACH (const reading, r, readings, count) {
        rounds += r->rounds;
        differing += r->control_differs;
    }
    comparison_note(c, format_text("Timed %zu rows, in %zu rounds.", count, rounds));
    comparison_note(c, format_text("Control, BASE against itself: %zu rows differ.", differing));
    if (comparison_count(c, OUTCOME_UNSURE))
        comparison_note(c, format_text("To decide the unsure rows, give a larger --budget, select "
                                       "only those, or use a quieter machine."));
}

size_t comparison_count(const comparison *c, outcome kind) {
    size_t count = 0;
    for (size_t i = 0; i < c->finding_count; i++)
        count += c->findings[i].kind == kind;
    return count;
}

gate comparison_gate(const comparison *c) {
    bool seen[GATE_INCONCLUSIVE + 1] = {[GATE_INCONCLUSIVE] = c->incomparable};
    for (size_t i = 0; i < c->finding_count; i++)
        seen[outcome_gate(c->findings[i].kind)] = true;
    if (seen[GATE_FAILED])
        return GATE_FAILED;
    return seen[GATE_INCONCLUSIVE] ? GATE_INCONCLUSIVE : GATE_PASSED;
}

static int worst_first(const void *left, const void *right) {
    const finding *a = left, *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->change.change != b->change.change)
        return a->change.change > b->change.change ? -1 : 1;
    return strcmp(a->name, b->name);
}

static char *describe_sensitivity(const double *visible, size_t count, const finding *bluntest) {
    if (!isfinite(bluntest->visible))
        return format_text("With a single repetition on both sides, as in %s, no slowdown can be "
                           "told from noise; run with --benchmark_repetitions=10.",
                           bluntest->name);
    return format_text("Smallest slowdown that would have been seen: %s in the median row, "
                       "%s in the noisiest (%s).",
                       show_size(stats_median(visible, count)).text,
                       show_size(bluntest->visible).text, bluntest->name);
}

static void note_sensitivity(comparison *c) {
    double *visible = allocate(c->finding_count, sizeof *visible);
    const finding *bluntest = NULL;
    size_t count = 0;
    for (size_t i = 0; i < c->finding_count; i++) {
        const finding *f = &c->findings[i];
        if (!f->timed)
            continue;
        visible[count++] = f->visible;
        if (!bluntest || f->visible > bluntest->visible)
            bluntest = f;
    }
    c->incomparable |= !bluntest;
    comparison_note(c, bluntest ? describe_sensitivity(visible, count, bluntest)
                                : format_text("Nothing could be timed on both sides."));
    free(visible);
}

void comparison_finish(comparison *c) {
    if (c->finding_count)
        qsort(c->findings, c->finding_count, sizeof *c->findings, worst_first);
    note_sensitivity(c);
}

void comparison_free(comparison *c) {
    for (size_t i = 0; i < c->finding_count; i++) {
        free(c->findings[i].name);
        free(c->findings[i].detail);
    }
    for (size_t i = 0; i < c->note_count; i++)
        free(c->notes[i]);
    free(c->findings);
    free(c->notes);
    *c = (comparison){0};
}
