/* The raw file beside a table: results in Google Benchmark's format, and a list of "cells" with
 * what the verifier found. Each row and cell has the "label" of the entry that it led to. */
#pragma once

#include "tuner/search/search.h"
#include "tuner/search/sweep_times.h"

/* NAME.measurements for NAME.json, so that nothing takes it for a table. Free it. */
char *measurements_path(const char *table_path);

json_t *measurements_new(void);

/* `s` is NULL if the search came to nothing. */
void measurements_add(json_t *measurements, const char *device, const variant_list *list,
                      const search *s);

/* Adds the times of a sweep, if there is one, to the list that was added last. */
void measurements_add_sweep(json_t *measurements, const variant_list *list,
                            const sweep_times *times);

/* The speed of a plain copy, from a survey of the backend's `copy` alone. */
void measurements_add_ceiling(json_t *measurements, const backend *b, const survey *s);

/* A file that is missing or empty gives NULL. On failure it has said why. */
bool measurements_read(const char *path, json_t **measurements);

/* Whether one of the "cells" is of the code that the entry with its label was tuned for. It is not
 * if only the table was merged or copied, or if the tuner was killed. */
bool measurements_led_to(const json_t *found, const elt_table *table, const elt_table_entry *entry);

/* About how much longer an update takes for what the file holds already. */
double measurements_update_ns(const char *path);

/* Keeps the file's rows whose labels the news lack. On failure it has said why. */
bool measurements_update(const char *path, json_t *news);

/* Adds a variant's samples as results_add does, under OP/DTYPE/PATH/N, then /threads:T if there are
 * several, and then the suffix. */
json_t *results_add_variant(json_t *results, const trial *t, size_t n, const char *path,
                            const char *suffix, const double *ns, size_t repetitions);
