/* The thorough check of a cell in child processes, so that a kernel that crashes or hangs gets a
 * verdict like any other wrong one. */
#pragma once

#include "verify/thorough.h"

typedef struct {
    double patience;       /* the seconds after which a kernel counts as hung */
    void (*prepare)(void); /* runs first in each child */
} guard;

/* As verify_thoroughly. */
void verify_guarded(const verification *t, const effort *e, const guard *g, verdict verdicts[]);
