/* Runs another program so that nothing of it outlives the run, or this command. */
#pragma once

#include <stdbool.h>

typedef struct {
    char *const *argv;
    int errors;      /* a descriptor for its standard error; its input and output are /dev/null */
    int cpu;         /* where it starts, though it may use any; or -1 */
    double patience; /* the seconds without progress after which it counts as hung */
    /* Any number that changes as the program gets on. It is called in another process. */
    long (*progress)(const void *state);
    const void *state;
} child;

typedef struct {
    int cannot_start; /* an errno, or 0 */
    bool hung;
    int status; /* from waitpid */
} child_end;

child_end child_run(const child *c);

/* Words that follow the program's name, or NULL if it exited with 0. Release them with free. */
char *child_failure(const child *c, child_end end);
