/* Tells a short level from a few wild runs that happened to come in a row. It is pure.
 *
 * The fit takes the noise to be normal. Real noise has heavier tails, and among hundreds of series
 * some will have a streak of wild runs. So count the runs of a short piece that lie over halfway
 * from its neighbour's level, and ask how likely that many are, given how often a run has strayed
 * so far: in this series, or in the whole history. */
#pragma once

#include "gate/history/trend.h"

/* Marks as outliers the short pieces of `t` that chance could explain, and says whether there were
 * any. `t` is one of `all`. */
bool mark_streaks(trend *t, const trend *all, size_t count, double risk);
