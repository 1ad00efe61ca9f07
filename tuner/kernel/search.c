#include "tuner/kernel/search.h"

#include "measure/machine/machine.h"
#include "measure/shim.h"
#include "measure/stats.h"
#include "support/memory.h"
#include "tuner/kernel/confirm.h"
#include "tuner/strategy/strategy.h"

/* A first call that is this much slower than the leader's needs no second. */
#define CLEAR_LOSS 1.5
#define COLD_START_NS 500e3

#define LONG_CALL_NS 30e6    /* which evens out its own noise, so that its first call will do */
#define BATCH_CALLS_NS 500e6 /* at most, as a batch that the deadline cuts short is lost */

#define REMATCH_EFFORT 2.0
#define LEAST_LEAD 0.9999 /* so that a winner ranks first */

#define LEAST_SEARCH_SHARE 0.4 /* of the time that is left, whatever confirming may need */

enum {
    LEAST_BATCH = 4,
    MOST_BATCH = MAX_ENTRANTS - 2,
    TRIALS_IN_A_PROCESS = 1000 /* which never unloads a variant, as its threads may live on */
};

typedef struct {
    kernel_search given;
    search_strategy *strategy;
    size_t trials;
    double leader_ns[MAX_SHAPES]; /* of a call, as last seen */
    size_t shown[MAX_SHAPES];     /* the trial that progress last named for each */
    double begun_at, shown_at;
} search_state;

typedef struct {
    size_t count;
    entrant entrants[MOST_BATCH + 2]; /* with room for a leader and the default */
    double times[MOST_BATCH][MAX_SHAPES];
} batch;

static size_t leading_trial(const journal *j, size_t shape) {
    size_t tried;
    journal_fastest(j, shape, &tried, 1);
    return tried;
}

static bool record(search_state *s, const entrant *e, double *times) {
    for (size_t shape = 0; !e->verdict.passed && shape < s->given.journal->shapes->count; shape++)
        times[shape] = OUTCOME_FAILED;
    strategy_tell(s->strategy, e->setting, times);
    return journal_add(s->given.journal, e, times);
}

/* ---- One batch ---- */

/* Races those that are under a limit against the leader, which follows them, and with an effort
 * above 1 against the default too. It sets their `ratios` to the leader. */
static isolation_end challenge(testbed *t, const elt_shape *shape, batch *b, double limit_ns,
                               double effort, double *ratios) {
    entrant *leader = &b->entrants[b->count];
    size_t challengers = 0;
    for (entrant *e = b->entrants; e < leader; e++) {
        e->sits_out = e->sits_out || e->ns >= limit_ns;
        challengers += e->verdict.passed && !e->sits_out;
    }
    if (challengers == 0 || !leader->verdict.passed)
        return ISOLATION_DONE;
    isolation_end end = build_entrants(&t->builder, leader, 1, t->limits.deadline);
    end = end ? end : testbed_race(t, shape, effort, b->entrants, b->count + 1 + (effort > 1));
    for (size_t i = 0; i < b->count; i++)
        ratios[i] = b->entrants[i].sits_out ? ratios[i] : b->entrants[i].ns / leader->ns;
    return end;
}

/* A new leader's time. Were it only reckoned from the old one's, each lucky win would build on the
 * last, so it may claim no more than it shows beside the default. */
static double time_of_winner(double leaders_time, double over_leader, double over_default) {
    return fmin(fmax(leaders_time * over_leader, over_default), leaders_time * LEAST_LEAD);
}

/* Times are taken beside the shape's leader, so that the machine's drift cancels out. Those that
 * seem to beat it must do so again. */
static isolation_end time_on_shape(search_state *s, batch *b, size_t shape) {
    testbed *t = s->given.testbed;
    const journal *j = s->given.journal;
    const size_t best = leading_trial(j, shape);
    entrant *leader = &b->entrants[b->count], *usual = leader + 1, *winner = leader;
    *leader = entrant_for(j->outcomes.settings[best]);
    *usual = t->builder.by_default;
    leader->ns = s->leader_ns[shape];
    usual->ns = s->given.costs[shape].call_ns;
    double ratios[MOST_BATCH] = {0};
    for (size_t i = 0; i < b->count; i++)
        ratios[i] = b->entrants[i].ns / leader->ns;
    const elt_shape *size = &j->shapes->at[shape];
    isolation_end end = ISOLATION_DONE;
    if (leader->ns < LONG_CALL_NS) {
        end = challenge(t, size, b, CLEAR_LOSS * leader->ns + COLD_START_NS, 1, ratios);
        end = end ? end : challenge(t, size, b, leader->ns, REMATCH_EFFORT, ratios);
    }
    for (entrant *e = b->entrants; e < leader; e++) {
        winner = e->verdict.passed && !e->sits_out && e->ns < winner->ns ? e : winner;
        e->sits_out = false;
    }
    if (end == ISOLATION_DONE && !leader->verdict.passed) {
        if (best == 0)
            cli_error("%s: the default fails: %s", t->kernel->name, leader->verdict.failure);
        const bool goes_on = best > 0 && record(s, leader, (double[MAX_SHAPES]){0});
        return goes_on ? time_on_shape(s, b, shape) : ISOLATION_FAILED;
    }
    const double lead = winner->ns / leader->ns, before = journal_time(j, best, shape);
    const double time =
        winner == leader ? before : time_of_winner(before, lead, winner->ns / usual->ns);
    for (size_t i = 0; i < b->count; i++)
        b->times[i][shape] = time * ratios[i] / lead;
    s->leader_ns[shape] = winner->ns;
    return end;
}

static isolation_end try_batch(search_state *s, batch *b) {
    testbed *t = s->given.testbed;
    const shape_list *shapes = s->given.journal->shapes;
    isolation_end end = build_entrants(&t->builder, b->entrants, b->count, t->limits.deadline);
    for (size_t shape = 0; end == ISOLATION_DONE && shape < shapes->count; shape++) {
        end = testbed_check(t, &shapes->at[shape], PLACED_BY_MALLOC, b->entrants, b->count);
        end = end == ISOLATION_DONE ? time_on_shape(s, b, shape) : end;
    }
    for (size_t i = 0; i < b->count; i++)
        if ((end == ISOLATION_DONE || !b->entrants[i].verdict.passed) &&
            !record(s, &b->entrants[i], b->times[i]))
            return ISOLATION_FAILED;
    return end;
}

/* Two for each CPU keep the compilers busy. But a young model learns too little from many at once.
 */
static size_t batch_size(const search_state *s) {
    const double known = (double)s->given.journal->outcomes.count;
    double calls_ns = 0;
    for (size_t shape = 0; shape < s->given.journal->shapes->count; shape++)
        calls_ns += s->given.costs[shape].call_ns;
    const double most =
        fmin(fmin(LEAST_BATCH + known / 8, MOST_BATCH), ceil(BATCH_CALLS_NS / calls_ns));
    const double wanted = fmin(2.0 * this_machine()->cpus, most);
    return (size_t)(s->given.most_trials ? fmin(wanted, (double)(s->given.most_trials - s->trials))
                                         : wanted);
}

/* ---- The whole search ---- */

/* Lines grow rarer as a search goes on. They name the leaders that are new. */
static void show_progress(search_state *s) {
    const journal *j = s->given.journal;
    const double seconds = (shim_now() - s->given.start) * 1e-9;
    if (s->shown_at > 0 && seconds - s->shown_at < fmin(1 + seconds / 8, 15))
        return;
    s->shown_at = seconds;
    double gains[MAX_SHAPES];
    for (size_t shape = 0; shape < j->shapes->count; shape++)
        gains[shape] = 1 / journal_time(j, leading_trial(j, shape), shape);
    fprintf(stderr, "[%5.1f s] %zu settings tried; the best so far gain %.2fx in the mean\n",
            seconds, j->outcomes.count, stats_geometric_mean(gains, j->shapes->count));
    for (size_t shape = 0; shape < j->shapes->count; shape++) {
        const size_t best = leading_trial(j, shape);
        SCOPED char *text = setting_text(&j->kernel->space.knobs, j->outcomes.settings[best]);
        if (best != s->shown[shape])
            fprintf(stderr, "%10s%s: %.2fx with %s\n", "", name_shape(&j->shapes->at[shape]).text,
                    gains[shape], make_plain(text));
        s->shown[shape] = best;
    }
}

static double search_deadline(const search_state *s, double deadline) {
    double needed = 0;
    for (size_t shape = 0; shape < s->given.journal->shapes->count; shape++)
        needed += confirming_ns(s->given.costs[shape], s->leader_ns[shape]);
    return fmax(deadline - needed, s->begun_at + LEAST_SEARCH_SHARE * (deadline - s->begun_at));
}

static void start(search_state *s) {
    const journal *j = s->given.journal;
    const size_t shapes = j->shapes->count;
    const bool has_clock = isfinite(s->given.testbed->limits.deadline);
    s->strategy = strategy_create(&j->kernel->space, shapes, has_clock ? 0 : s->given.most_trials,
                                  s->given.seed);
    for (size_t i = 0; i < j->outcomes.count; i++)
        strategy_tell(s->strategy, j->outcomes.settings[i], &j->outcomes.times[i * shapes]);
    for (size_t shape = 0; shape < shapes; shape++)
        s->leader_ns[shape] =
            s->given.costs[shape].call_ns * journal_time(j, leading_trial(j, shape), shape);
    s->trials = j->outcomes.count == 1; /* the default is a new search's first */
}

isolation_end search_settings(const kernel_search *given) {
    search_state s = {.given = *given, .begun_at = shim_now()};
    SCOPED batch *b = allocate(1, sizeof *b);
    const double deadline = given->testbed->limits.deadline;
    isolation_end end = ISOLATION_DONE;
    suggestion suggested[MOST_BATCH];
    start(&s);
    while (end == ISOLATION_DONE &&
           (b->count = strategy_ask(s.strategy, suggested, batch_size(&s))) > 0) {
        for (size_t i = 0; i < b->count; i++)
            b->entrants[i] = entrant_for(suggested[i].setting);
        given->testbed->limits.deadline = search_deadline(&s, deadline);
        end = try_batch(&s, b);
        if ((s.trials += b->count) % TRIALS_IN_A_PROCESS < b->count)
            isolation_renew_child();
        show_progress(&s);
    }
    given->testbed->limits.deadline = deadline;
    strategy_destroy(s.strategy);
    return end == ISOLATION_STOPPED && !isolation_caught_signal() ? ISOLATION_DONE : end;
}
