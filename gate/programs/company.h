/* The observers of two experiments: brief runs, whose many rounds show a small steady slowdown; and
 * long runs, which count cost that comes in bursts. Each keeps a row's rounds joint only for as
 * long as that serves it. */
#pragma once

#include "gate/programs/turns.h"

/* The state is a `turns`. They explain a failure with cli_error. */
bool observe_briefly(void *state, observation *seen, size_t count);
bool observe_at_length(void *state, observation *seen, size_t count);
