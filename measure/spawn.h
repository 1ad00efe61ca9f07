/* Runs another program under the supervisor, so that nothing of it outlives the run, or this
 * command. */
#pragma once

#include "measure/isolate.h"

/* What a program took of the machine. */
typedef struct {
    double running_ns; /* of its first thread */
    double asleep_ns;  /* in which that thread neither ran nor waited for a CPU */
    double others_ns;  /* the CPU time of its other threads and its children */
    double peak_bytes;
    double waiting_ns; /* of its first thread, for a CPU */
} footprint;

typedef struct {
    char *const *argv, *const *environment;
    int output, errors; /* descriptors; its input is /dev/null, and so is an output of -1 */
    int cpu;            /* where it starts, though it may use any; or -1 */
    int status;         /* comes back, as from waitpid */
    double patience;    /* the seconds without progress after which it counts as hung */
    /* Any number that changes as the program gets on. It is called in another process. */
    long (*progress)(const void *state);
    const void *state;
    footprint took; /* comes back */
} spawned;

/* False unless it exited with 0. The failure's reason is in words that follow the program's name,
 * unless it hung. */
bool spawn(spawned *program, isolation_failure *failure);

enum { MOST_SPAWNED = 12 };

/* They start in their order, and are fenced in (fence.h). Each is held to its CPU, and those that
 * share one take short turns on it. False if one hung or could not start. */
bool spawn_together(spawned *programs, size_t count, isolation_failure *failure);

/* One of many programs that need nothing of each other, such as compilers. */
typedef struct {
    char *const *argv;
    const char *log; /* a new file for all that it prints */
    int status;      /* comes back as from waitpid, or as one of these: */
} batched;
enum { SPAWN_UNFINISHED = -1, SPAWN_HUNG = -2 };

/* Runs them in order, so many at once, with `scratch` as their TMPDIR. The patience is for each
 * whole run. It has failed, and said why, if one cannot be started. */
isolation_end spawn_batch(batched *programs, size_t count, size_t at_once, const char *scratch,
                          isolation_limits limits);
