#include "gate/history/streaks.h"

#include <math.h>

#include "support/list.h"

enum { LONGEST_STREAK = 8 };

/* Of the runs that lie past `distance` from the fit, on the side that its sign gives. */
static size_t count_strays(const trend *t, double distance) {
    size_t strays = 0;
    for (size_t i = 0; i < t->count; i++)
        strays += t->residuals[i] / distance >= 1;
    return strays;
}

/* A run of a noisier series counts only if it strays as far in deviations too. One stray alone does
 * not show that a series is wilder than the rest. */
static double share_of_strays(const trend *t, const trend *all, size_t count, double distance) {
    size_t strays = 0, runs = 0;
    FOR_EACH (const trend, other, all, count) {
        if (other->fit.count) {
            strays += count_strays(other, distance * fmax(1, other->fit.noise / t->fit.noise));
            runs += other->count;
        }
    }
    return fmax((double)strays / (double)runs,
                ((double)count_strays(t, distance) - 1) / (double)t->count);
}

static double chance_of_at_least(size_t hits, size_t tries, double share) {
    double chance = 0, ways = 1;
    for (size_t k = 0; k <= tries; k++) {
        if (k >= hits)
            chance += ways * pow(share, (double)k) * pow(1 - share, (double)(tries - k));
        ways *= (double)(tries - k) / (double)(k + 1);
    }
    return chance;
}

static size_t length_of(const piece *p) { return p->last - p->first + 1; }

/* Whether `p` could be wild runs of its neighbour's level. */
static bool is_streak_of(const trend *t, const piece *p, const piece *neighbour, const trend *all,
                         size_t count, double risk) {
    if (length_of(p) > LONGEST_STREAK || length_of(neighbour) < length_of(p))
        return false;
    const double level = piece_value(neighbour, p->first);
    const double halfway = ((p->start + p->end) / 2 - level) / 2;
    size_t hits = 0;
    for (size_t i = p->first; i <= p->last; i++)
        hits += (t->log_ns[i] - level) / halfway >= 1;
    return hits < 2 ||
           chance_of_at_least(hits, length_of(p), share_of_strays(t, all, count, halfway)) > risk;
}

bool mark_streaks(trend *t, const trend *all, size_t count, double risk) {
    const piece *first = t->fit.pieces, *last = first + t->fit.count - 1;
    bool found = false;
    for (const piece *p = first; p <= last && first < last; p++) {
        /* Within the series it could have come anywhere, so those places share the risk. */
        const double own_risk = p > first && p < last ? risk / (double)t->count : risk;
        if ((p > first && !is_streak_of(t, p, p - 1, all, count, own_risk)) ||
            (p < last && !is_streak_of(t, p, p + 1, all, count, own_risk)))
            continue;
        for (size_t i = p->first; i <= p->last; i++)
            t->is_outlier[i] = true;
        found = true;
        p++; /* the neighbour stays, so that something is left to fit */
    }
    return found;
}
