#include "tuner/strategy/strategy.h"

#include "support/list.h"
#include "tuner/strategy/learning.h"
#include "tuner/strategy/promise.h"

enum {
    RANDOM_TRIALS = 8, /* before the first model */
    MAX_EXPECTED = 64  /* of the suggestions that wait, the latest that a model heeds */
};

/* A shape's likeness, as learnt from the first `trials` outcomes. */
typedef struct {
    likeness likeness;
    size_t trials;
} lesson;

struct search_strategy {
    const knob_space *space;
    uint64_t seed;
    bool exhaustive;
    outcome_list outcomes;
    bool *taken; /* for each of the space's settings, whether it was suggested or told */
    size_t left;
    setting_id *waiting; /* suggested, but not yet told */
    size_t waiting_count;
    lesson *lessons;
};

search_strategy *strategy_create(const knob_space *space, size_t shapes, size_t trials,
                                 uint64_t seed) {
    search_strategy *s = allocate(1, sizeof *s);
    *s = (search_strategy){
        .space = space,
        .seed = random_bits(&(random_source){seed}),
        .exhaustive = trials >= space->count,
        .outcomes = {.shapes = shapes},
        .taken = allocate(space->count, sizeof *s->taken),
        .left = space->count,
        .lessons = allocate(shapes, sizeof *s->lessons),
    };
    for (size_t shape = 0; shape < shapes; shape++)
        s->lessons[shape].likeness = likeness_create(&space->knobs);
    return s;
}

void strategy_destroy(search_strategy *strategy) {
    for (size_t shape = 0; shape < strategy->outcomes.shapes; shape++)
        likeness_release(&strategy->lessons[shape].likeness);
    outcomes_release(&strategy->outcomes);
    free(strategy->lessons);
    free(strategy->waiting);
    free(strategy->taken);
    free(strategy);
}

/* A model gets only that part of each score which its setting's handicap does not explain. */
static void gather(const search_strategy *s, evidence *e, const outcome_list *outcomes,
                   size_t shape) {
    evidence_gather(e, outcomes, shape);
    for (size_t i = 0; i < e->count; i++)
        e->scores[i] -= setting_handicap(&s->lessons[shape].likeness, e->settings[i]);
}

/* Learning costs more than a suggestion, so it is done again only when the outcomes have grown by a
 * part. Those counts are fixed, so that a search that is resumed learns the same. */
static const likeness *learn(search_strategy *s, size_t shape) {
    outcome_list first = s->outcomes;
    first.count = 0;
    for (size_t next = RANDOM_TRIALS; next <= s->outcomes.count; next += 1 + next / 8)
        first.count = next;
    lesson *learnt = &s->lessons[shape];
    if (learnt->trials != first.count) {
        evidence e;
        gather(s, &e, &first, shape);
        likeness_learn(&learnt->likeness, e.settings, e.scores, e.count);
        learnt->trials = first.count;
    }
    return &learnt->likeness;
}

static size_t choose(search_strategy *s, size_t shape, random_source *random) {
    if (s->exhaustive || s->outcomes.count < RANDOM_TRIALS)
        return random_untaken(s->space, s->taken, random);
    evidence e;
    gather(s, &e, &s->outcomes, shape);
    if (e.log_times[0] == e.log_times[e.count - 1]) /* as when all have failed */
        return random_untaken(s->space, s->taken, random);

    const size_t expected = s->waiting_count < MAX_EXPECTED ? s->waiting_count : MAX_EXPECTED;
    score_model model = model_create(learn(s, shape), e.settings, e.scores, e.count, expected);
    for (size_t i = s->waiting_count - expected; i < s->waiting_count; i++)
        model_expect(&model, s->waiting[i]);
    const size_t index = most_promising(s->space, s->taken, &model, &e, random);
    model_release(&model);
    return index;
}

static void take(search_strategy *s, size_t index) {
    if (index == SIZE_MAX || s->taken[index])
        return;
    s->taken[index] = true;
    s->left--;
}

size_t strategy_ask(search_strategy *strategy, suggestion *suggestions, size_t count) {
    search_strategy *s = strategy;
    size_t given = 0;
    for (; given < count && s->left; given++) {
        const size_t turn = s->outcomes.count + s->waiting_count, shape = turn % s->outcomes.shapes;
        const size_t index = choose(s, shape, &(random_source){s->seed + turn});
        take(s, index);
        suggestions[given] = (suggestion){s->space->settings[index], shape};
        s->waiting = make_room(s->waiting, s->waiting_count, sizeof *s->waiting);
        s->waiting[s->waiting_count++] = suggestions[given].setting;
    }
    return given;
}

void strategy_tell(search_strategy *strategy, setting_id setting, const double *times) {
    search_strategy *s = strategy;
    take(s, space_find(s->space, setting));
    size_t kept = 0;
    for (size_t i = 0; i < s->waiting_count; i++)
        if (s->waiting[i] != setting)
            s->waiting[kept++] = s->waiting[i];
    s->waiting_count = kept;

    const size_t before = s->outcomes.count;
    outcomes_add(&s->outcomes, setting, times);
    if (s->outcomes.count == before) /* an outcome changed, so what was learnt is out of date */
        for (size_t shape = 0; shape < s->outcomes.shapes; shape++)
            s->lessons[shape].trials = 0;
}

const outcome_list *strategy_outcomes(const search_strategy *strategy) {
    return &strategy->outcomes;
}
