#include "gate/programs/bursts.h"

#include <math.h>
#include <string.h>

#include "gate/programs/program.h"

/* Google Benchmark aims at 1.4 times the least time, so this gives some 630 calls. With the shorter
 * passes that lead up to those, a run costs about 1.65 times the least. */
#define WANTED_CALLS 450
#define COST_OF_RUN 1.65

/* Cheap calls are made for a time instead: this part of a row's share, and no more than that. */
#define SHORTEST_SHARE (1. / 32)
#define SHORTEST_AT_MOST_NS 0.25e9

/* A result tells of its clock only in its name. */
static bool keeps_own_time(const benchmark_result *r) { return strstr(r->name, "/manual_time"); }

double governing_time(const benchmark_result *r) {
    return keeps_own_time(r) || strstr(r->name, "/real_time") ? r->ns.mean : r->cpu_ns;
}

double stretch_of(double length, double lasted_ns) { return lasted_ns / (COST_OF_RUN * length); }

static double brief_length(pace p) { return fmax(p.calls * p.call_ns, BRIEF_REPETITION_NS); }

static double safe_length(pace p, double longest_ns) {
    return longest_ns / COST_OF_RUN / (p.stretch ? p.stretch : p.repetition_ns / brief_length(p));
}

double probe_length(pace p, double longest_ns) {
    const double safe = safe_length(p, longest_ns);
    return safe < WANTED_CALLS * p.call_ns && safe / 8 > 2 * brief_length(p) ? safe / 8 : 0;
}

static double length_of(pace p, double shortest, double cap, double longest_ns) {
    const double wanted =
        fmin(fmax(WANTED_CALLS * p.call_ns, shortest), safe_length(p, longest_ns));
    const double length = wanted <= cap ? wanted : fmin(wanted / 8, cap);
    return length > 2 * brief_length(p) ? length : 0;
}

double scout_length(double length) { return fmin(length, fmax(length / 10, 8e6)); }

/* If not all fit, the costliest get an eighth, which still shows frequent bursts. */
void plan_long_runs(const pace *paces, size_t count, double allowed_ns, double longest_ns,
                    double *lengths) {
    const double shortest = fmin(SHORTEST_SHARE * allowed_ns / (double)count, SHORTEST_AT_MOST_NS);
    double cap = longest_ns, total;
    do {
        total = 0;
        for (size_t i = 0; i < count; i++) {
            lengths[i] = length_of(paces[i], shortest, cap, longest_ns);
            total += COST_OF_RUN * (lengths[i] + scout_length(lengths[i]));
        }
        cap *= 0.95;
    } while (total > 0 && total > allowed_ns);
}

/* A long run cannot dodge the other users of its CPU. But the real time that is a program's own is
 * at most its CPU time and its sleep. */
double time_without_waiting(const benchmark_result *r, double asleep_ns) {
    if (keeps_own_time(r) || !(r->cpu_ns > 0 && r->calls > 0))
        return r->ns.mean;
    return fmin(r->ns.mean, r->cpu_ns + asleep_ns / r->calls);
}

/* Total time has the last word where it is sure: steady work may have taken the place of bursts.
 * But long runs are too few to leave a row unsure for their noise alone. */
bool long_runs_overrule(const reading *brief, const reading *at_length, double threshold) {
    if (!at_length->rounds)
        return false;
    if (at_length->is_cleared)
        return brief->judged == JUDGED_SLOWER || brief->judged == JUDGED_UNSURE;
    const double least = at_length->head.change - estimate_margin(at_length->head, SHOWN_RISK);
    return brief->judged != JUDGED_SLOWER &&
           (at_length->judged == JUDGED_SLOWER || least > threshold);
}

bool is_surely_slower(const reading *brief, const reading *at_length, double threshold) {
    return at_length->judged == JUDGED_SLOWER ||
           (brief->judged == JUDGED_SLOWER &&
            (!at_length->rounds || at_length->head.change > threshold));
}
