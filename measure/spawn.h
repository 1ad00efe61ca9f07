/* Runs another program under the supervisor, so that nothing of it outlives the run, or this
 * command. */
#pragma once

#include "measure/isolate.h"

typedef struct {
    char *const *argv;
    int errors;      /* a descriptor for its standard error; its input and output are /dev/null */
    int cpu;         /* where it starts, though it may use any; or -1 */
    double patience; /* the seconds without progress after which it counts as hung */
    /* Any number that changes as the program gets on. It is called in another process. */
    long (*progress)(const void *state);
    const void *state;
} spawned;

/* False unless it exited with 0. The failure's reason is in words that follow the program's name,
 * unless it hung. */
bool spawn(spawned program, isolation_failure *failure);
