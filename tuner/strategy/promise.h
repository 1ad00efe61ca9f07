/* Finds the untried setting from which a model expects the most. */
#pragma once

#include "support/random.h"
#include "tuner/space/space.h"
#include "tuner/strategy/evidence.h"
#include "tuner/strategy/model.h"

/* In both, `taken` has an entry for each of the space's settings, and one at least is false. The
 * result is the index of such a one. */
size_t random_untaken(const knob_space *space, const bool *taken, random_source *random);
size_t most_promising(const knob_space *space, const bool *taken, score_model *model,
                      const evidence *e, random_source *random);
