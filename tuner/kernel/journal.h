/* The trials of one revision of a kernel, in a file beside the table. Each is appended as it ends,
 * so a search that is stopped in any way goes on from there. Functions that fail have said why. */
#pragma once

#include "tuner/strategy/outcomes.h"
#include "tuner/testbed/build.h"

typedef struct {
    const kernel_description *kernel;
    const shape_list *shapes;
    char *path;
    outcome_list outcomes; /* the default's come first, and all times are relative to them */
    json_t *failures;      /* the reason for each setting that is left out, under its text */
    size_t faults;         /* how many of those compiled, and so are wrong */
} journal;

/* Release it with free. */
char *journal_path(const char *table_path, const char *kernel, uint64_t code, const char *device);

/* Reads the trials that failed or were timed on all the shapes. Close it either way. */
bool journal_open(journal *j, const char *table_path, const kernel_description *kernel,
                  const char *device, const shape_list *shapes);
void journal_close(journal *j);
/* Takes in what other processes have added. */
bool journal_read_again(journal *j);
bool journal_clear(journal *j);

/* Adds the entrant's times, or its failure, which it also reports. */
bool journal_add(journal *j, const entrant *e, const double *times);

double journal_time(const journal *j, size_t tried, size_t shape);
bool journal_has_failed(const journal *j, const char *setting);

/* The trials that are fastest on a shape, the best first. It gives how many there are, up to
 * `most`. None is slower than the default, and so the last may be the default's. */
size_t journal_fastest(const journal *j, size_t shape, size_t *trials, size_t most);

/* Adds the trials beside one table to those beside another: of one kernel, or with NULL of all. */
bool journals_join(const char *source_table, const char *target_table, const char *kernel);
