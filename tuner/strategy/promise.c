/* A space may have millions of settings, so only some are put to the model: the neighbours of the
 * fastest so far, blends of those, and a random sample. The best of these then climbs, a knob at a
 * time. Neighbours are settings that differ in one knob. */
#include "tuner/strategy/promise.h"

enum {
    CENTRES = 4,    /* the fastest settings, whose neighbours enter */
    PARENTS = 8,    /* the fastest settings, which are blended */
    DRAWS = 256,    /* of blends, and of random settings */
    MAX_TURNS = 32, /* of one knob, to find neighbours */
    MAX_CLIMB = 8
};

/* A score must be this much better to count. Otherwise the surest gain is a tie with the best, as
 * from turning a knob that does nothing. */
#define LEAST_IMPROVEMENT 0.5

typedef struct {
    const knob_space *space;
    const bool *taken;
    score_model *model;
    random_source *random;
    double to_beat;
    size_t leader;
    double improvement; /* the leader's */
} contest;

size_t random_untaken(const knob_space *space, const bool *taken, random_source *random) {
    size_t index = random_below(random, space->count);
    while (taken[index])
        index = (index + 1) % space->count;
    return index;
}

static void enter(contest *c, size_t index) {
    if (index == SIZE_MAX || c->taken[index])
        return;
    const setting_id setting = c->space->settings[index];
    const double to_beat = c->to_beat - setting_handicap(c->model->likeness, setting);
    const double improvement = model_improvement(c->model, setting, to_beat, c->improvement);
    if (improvement > c->improvement) {
        c->leader = index;
        c->improvement = improvement;
    }
}

static void enter_neighbours(contest *c, setting_id setting) {
    for (size_t j = 0; j < c->space->knobs.count; j++) {
        const knob *k = &c->space->knobs.items[j];
        for (size_t turn = 0; turn < k->count && turn < MAX_TURNS; turn++) {
            size_t position = turn;
            if (k->count > MAX_TURNS) /* then half are the nearest values, and half are any */
                position = turn % 2
                               ? random_below(c->random, k->count)
                               : (knob_position(k, setting) + k->count + turn / 2 - MAX_TURNS / 4) %
                                     k->count;
            enter(c, space_find(c->space, knob_turn(k, setting, position)));
        }
    }
}

/* Each knob is as in one of two fast settings or, now and then, as in any setting of the space. */
static setting_id blend(contest *c, const evidence *e) {
    const size_t fast = e->count < PARENTS ? e->count : PARENTS;
    const setting_id any = c->space->settings[random_below(c->random, c->space->count)];
    const setting_id second = e->settings[random_below(c->random, fast)];
    setting_id result = e->settings[random_below(c->random, fast)];
    const knob_list *knobs = &c->space->knobs;
    for (size_t j = 0; j < knobs->count; j++) {
        const size_t lot = random_below(c->random, 4);
        if (lot < 2)
            result = knob_turn(&knobs->items[j], result,
                               knob_position(&knobs->items[j], lot ? second : any));
    }
    return result;
}

size_t most_promising(const knob_space *space, const bool *taken, score_model *model,
                      const evidence *e, random_source *random) {
    const double best_score = e->scores[0] + setting_handicap(model->likeness, e->settings[0]);
    contest c = {space,
                 taken,
                 model,
                 random,
                 best_score - LEAST_IMPROVEMENT,
                 random_untaken(space, taken, random),
                 0};
    for (size_t i = 0; i < e->count && i < CENTRES; i++)
        enter_neighbours(&c, e->settings[i]);
    for (size_t i = 0; i < DRAWS; i++) {
        enter(&c, space_find(space, blend(&c, e)));
        enter(&c, random_below(random, space->count));
    }
    for (size_t start = SIZE_MAX, steps = 0; start != c.leader && steps < MAX_CLIMB; steps++) {
        start = c.leader;
        enter_neighbours(&c, space->settings[start]);
    }
    return c.leader;
}
