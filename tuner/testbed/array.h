/* One array of a harness: its contents, the guards around it, and the check of what a call left in
 * it. This runs in a measuring process, and fails by isolation_fail. */
#pragma once

#include <stdbool.h>

#include "elemtune/trial.h"

/* Where arrays lie. Each placement also has numbers of its own. */
typedef enum {
    PLACED_BY_MALLOC, /* as a large block from it; timings use this */
    PLACED_AT_END,    /* right before a page that cannot be read */
    PLACED_ASKEW,     /* one element past a page's start */
    PLACEMENTS
} placement;

/* Between two fences that cannot be touched lie a margin, the data and another margin. On a GPU all
 * three have a copy, which is the one that the kernel gets. */
typedef struct {
    elt_array_request request;
    size_t number, bytes; /* the first array of a harness is number 1 */
    char *first, *data, *end;
    char *on_gpu;             /* the copy of `first`, or NULL */
    unsigned char poison;     /* every byte of an element that has not been written */
    void *initial, *expected; /* or NULL, where they are not needed */
    uint64_t drawn;           /* a hash of an input as we filled it */
    double largest;           /* the largest finite magnitude expected */
} trial_array;

/* `alignment` is 0 unless the harness has promised one. */
void array_create(trial_array *a, const elt_array_request *request, size_t number, placement where,
                  size_t alignment, bool on_gpu);
void array_destroy(trial_array *a);

/* What the harness gets. Poison is laid anew if the call is to be checked. */
void *array_hand_over(trial_array *a, bool is_checked);

/* The harness has reached its loop. The first time, what it has put in the array is kept; later,
 * that is put back. */
void array_seal(trial_array *a, bool is_first);
void array_restore(const trial_array *a);

/* After a call. Each gives NULL, or what is wrong in words that follow "it", to release with free.
 */
char *array_find_damage(trial_array *a); /* which comes before the other two */
char *array_find_mismatch(const trial_array *a);
/* Takes the contents as those to expect. False if they hold no number that could be checked. */
bool array_expect(trial_array *a);

/* For a fault in or near the array, a format of such words that takes its number; or NULL. */
const char *array_explain_fault(const trial_array *a, const void *address);
