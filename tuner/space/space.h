/* A space is the settings of some knobs that a search may try:
 *
 *     knob_space space = {0};
 *     error = knobs_add(&space.knobs, "TILE", values, count);      for each knob
 *     error = space_build(&space, constraints, constraint_count);
 *     ...
 *     space_release(&space);                                       also after an error */
#pragma once

#include "tuner/space/knobs.h"

/* The most settings that the knobs may have, before any constraint. */
enum { SPACE_MAX_SETTINGS = 10000000 };

typedef struct {
    knob_list knobs;
    setting_id *settings; /* ascending */
    size_t count;
} knob_space;

/* Lists the settings that meet all constraints (see constraint.h). Gives NULL, or a message to
 * release with free. It is an error if none does, or if a constraint has no value at a setting that
 * no other constraint rules out. */
char *space_build(knob_space *space, const char *const *constraints, size_t count);
void space_release(knob_space *space);

/* Where a setting is in `settings`, or SIZE_MAX. */
size_t space_find(const knob_space *space, setting_id setting);

static inline bool space_has(const knob_space *space, setting_id setting) {
    return space_find(space, setting) != SIZE_MAX;
}

/* Keeps only one of `shards` parts, counted from 0. The parts are of about the same size, each is
 * spread over all values, and a setting's part depends only on its number. One may be empty. */
void space_keep_shard(knob_space *space, size_t shard, size_t shards);
