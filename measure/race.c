#include "measure/race.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "measure/stats.h"
#include "support/memory.h"

enum {
    FIRST_BATCH = 2,
    BATCH = 3,
    LEAST_ROUNDS = 3,
    ENOUGH_FOR_MEDIAN = 5,
    MAX_ROUNDS = 32,
    CALLS_ALLOWED = 14 /* so that a race of long calls is not cut to the least */
};
#define ALLOWANCE_NS 2.5e6
#define MOST_ALLOWANCE_NS 100e6
#define LONG_CALL_NS 3e6
#define SETTLED_SPREAD 0.01

typedef struct {
    size_t rounds, leader;
    candidate_set running;
    size_t taken[MAX_CANDIDATES];
    double (*samples)[MAX_ROUNDS]; /* of each trial */
    double spent_ns;
} standings;

/* It must lose nearly every round and also at its best, as noise only ever adds time. */
bool race_is_lost(const double *rival, const double *leader, size_t rounds) {
    const double clearly = 1 + 0.2 / (double)rounds;
    return stats_ratio_quantile(rival, leader, rounds, 0.2) > clearly &&
           stats_min(rival, rounds) > clearly * stats_min(leader, rounds);
}

/* Pairs cancel drift, but with few of them one interruption would move the median. */
double race_ratio(const double *rival, const double *leader, size_t rounds) {
    if (rounds < ENOUGH_FOR_MEDIAN)
        return stats_min(rival, rounds) / stats_min(leader, rounds);
    return stats_ratio_quantile(rival, leader, rounds, 0.5);
}

static double typical_ns(const standings *s, size_t i) {
    return stats_quantile(s->samples[i], s->taken[i], 0.25);
}

static double round_ns(const standings *s, const trial *trials) {
    double ns = 0;
    FOR_EACH_IN(i, s->running) {
        ns +=
            typical_ns(s, i) * (double)trials[i].iterations + (trials[i].cold ? COLD_PAUSE_NS : 0);
    }
    return ns;
}

static void run_rounds(standings *s, sampler *sample, trial *trials, size_t rounds) {
    trial running[MAX_CANDIDATES];
    double ns[MAX_CANDIDATES * BATCH];
    size_t count = 0;
    FOR_EACH_IN(i, s->running) { running[count++] = trials[i]; }
    sample(running, count, rounds, ns);
    count = 0;
    FOR_EACH_IN(i, s->running) {
        trials[i] = running[count];
        memcpy(&s->samples[i][s->rounds], &ns[rounds * count++], rounds * sizeof *ns);
        s->taken[i] += rounds;
    }
    s->rounds += rounds;
    s->spent_ns += (double)rounds * round_ns(s, trials);
}

static void drop_losers(standings *s) {
    FOR_EACH_IN(i, s->running) {
        if (race_ratio(s->samples[i], s->samples[s->leader], s->rounds) < 1)
            s->leader = i;
    }
    FOR_EACH_IN(i, s->running) {
        if (race_is_lost(s->samples[i], s->samples[s->leader], s->rounds))
            s->running = set_without(s->running, only(i));
    }
}

/* Whether more samples would only repeat what is known. */
static bool is_settled(const standings *s) {
    const double *leader = s->samples[s->leader];
    const candidate_set rivals = set_without(s->running, only(s->leader));
    FOR_EACH_IN(i, rivals) {
        if (s->rounds < ENOUGH_FOR_MEDIAN ||
            stats_ratio_quantile(s->samples[i], leader, s->rounds, 0.75) >
                stats_ratio_quantile(s->samples[i], leader, s->rounds, 0.25) + SETTLED_SPREAD)
            return false;
    }
    return true;
}

static size_t next_batch(const standings *s, const trial *trials, double effort) {
    if (is_settled(s) || s->rounds + BATCH > MAX_ROUNDS)
        return 0;
    /* Wake-ups scatter both ways, so they need a median. A long call evens out its own noise. */
    const double call_ns = typical_ns(s, s->leader);
    const size_t least = call_ns > LONG_CALL_NS   ? FIRST_BATCH
                         : trials[s->leader].cold ? ENOUGH_FOR_MEDIAN
                                                  : LEAST_ROUNDS;
    const double allowance =
        effort * fmin(ALLOWANCE_NS + CALLS_ALLOWED * call_ns, MOST_ALLOWANCE_NS);
    const double affordable = floor((allowance - s->spent_ns) / round_ns(s, trials));
    return (size_t)fmin(BATCH,
                        fmax(affordable, s->rounds < least ? (double)(least - s->rounds) : 0));
}

void race(sampler *sample, trial *trials, candidate_set rivals, double effort, double *ns) {
    size_t end = 0;
    FOR_EACH_IN(i, rivals) { end = i + 1; }
    standings s = {.leader = set_next(rivals, 0),
                   .running = rivals,
                   .samples = allocate(end, sizeof *s.samples)};
    for (size_t batch = FIRST_BATCH; batch > 0; batch = next_batch(&s, trials, effort)) {
        run_rounds(&s, sample, trials, batch);
        drop_losers(&s);
    }
    FOR_EACH_IN(i, rivals) {
        ns[i] =
            typical_ns(&s, s.leader) * race_ratio(s.samples[i], s.samples[s.leader], s.taken[i]);
    }
    free(s.samples);
}

size_t fastest_of(const double *ns, candidate_set among) {
    size_t fastest = NO_CANDIDATE;
    FOR_EACH_IN(i, among) {
        if (fastest == NO_CANDIDATE || ns[i] < ns[fastest])
            fastest = i;
    }
    return fastest;
}

void race_again(sampler *sample, trial *trials, candidate_set rivals, double effort, double *ns) {
    if (set_count(rivals) < 2)
        return;
    const double before = ns[fastest_of(ns, rivals)];
    race(sample, trials, rivals, effort, ns);
    const double drift = ns[fastest_of(ns, rivals)] / before;
    FOR_EACH_IN(i, rivals) { ns[i] /= drift; }
}

double duel(sampler *sample, trial a, trial b, double effort) {
    double ns[2] = {0};
    race(sample, (trial[]){a, b}, set_first(2), effort, ns);
    return ns[0] / ns[1];
}
