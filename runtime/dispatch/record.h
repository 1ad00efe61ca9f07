/* ELEMTUNE_RECORD: counts calls by cell and size, and appends the counts to a file as lines of
 * JSON. It saves as the program runs and again at exit, so a program that is killed loses only its
 * last calls, and we need no handler for any signal. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "elemtune.h"

/* Fails if the file cannot be written. */
elt_status elt_start_recording(const char *path);
bool elt_is_recording(void);

/* `dtype` is the one that the kernel works in, and n is at least 1. */
void elt_record_calls(elt_op op, elt_dtype dtype, elt_device device, elt_tier tier, size_t n,
                      size_t calls);
static inline void elt_record_call(elt_op op, elt_dtype dtype, elt_device device, elt_tier tier,
                                   size_t n) {
    elt_record_calls(op, dtype, device, tier, n, 1);
}

/* Counts the runs of something that is no cell, such as a formula. */
typedef struct elt_tally elt_tally;

/* Takes the description, which may be NULL. A record has it in the array `list`, with the counts
 * added as "lengths". Equal ones share a tally, which is never freed. NULL if there can be none. */
elt_tally *elt_tally_for(const char *list, json_t *description);
void elt_record_run(elt_tally *tally, size_t n);

/* Has the file brought up to date soon, after a call was counted in a cache of shapes. */
void elt_record_soon(void);
