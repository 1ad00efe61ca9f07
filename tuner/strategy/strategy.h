/* Chooses which settings to try: ask for some, time them, and tell what they took. It never
 * suggests a setting twice, so a search that goes on long enough is exhaustive. A suggestion
 * depends only on the seed, the outcomes in their order, and the suggestions that still wait for
 * theirs. So to resume a search, tell a new strategy the old outcomes. docs/architecture.md has the
 * method. */
#pragma once

#include "tuner/space/space.h"
#include "tuner/strategy/outcomes.h"

typedef struct search_strategy search_strategy;

typedef struct {
    setting_id setting;
    size_t shape; /* that it was chosen for. Time it there, and on as many others as is cheap */
} suggestion;

/* `trials` is how many settings are sure to be tried, or 0 if a clock decides. If that covers the
 * space, their order does not matter and no model is made. The space must outlive the strategy. */
search_strategy *strategy_create(const knob_space *space, size_t shapes, size_t trials,
                                 uint64_t seed);
void strategy_destroy(search_strategy *strategy);

/* Suggests `count` settings, or all that are left, and returns how many. They keep apart from each
 * other and from earlier suggestions that have no outcome yet. */
size_t strategy_ask(search_strategy *strategy, suggestion *suggestions, size_t count);

/* `times` has an entry for each shape: a time, OUTCOME_FAILED or OUTCOME_UNTIMED. The setting need
 * not have been suggested, nor be in this shard: tell the default first. Telling a setting again
 * replaces the times that are given. */
void strategy_tell(search_strategy *strategy, setting_id setting, const double *times);

const outcome_list *strategy_outcomes(const search_strategy *strategy);
