/* The times of an entry's variants at rising lengths. */
#pragma once

#include "tuner/space/variant_list.h"

enum { MAX_LENGTHS = 64, IN_CACHE_LENGTH = 2048 /* at which one figure stands for a kernel */ };

typedef struct {
    size_t n;
    double weight;           /* how much this size matters; about 1 for a doubling */
    size_t incumbent;        /* the variant that keeps a tie, or NO_CANDIDATE */
    size_t untuned;          /* the default, or NO_CANDIDATE where being slower harms nobody */
    candidate_set flattered; /* those that would be slower beside a program's other data */

    /* The time of a call and of reading its output. It is an estimate for a variant that was too
     * slow to be worth timing, and infinite for one that failed or may not serve so few elements.
     */
    double ns[MAX_CANDIDATES];
    candidate_set timed;
} length_times;

typedef struct {
    size_t count;
    length_times lengths[MAX_LENGTHS];
} survey;

/* Rising sizes from 1 to `top`, dense where tails and call overheads make times jump. */
size_t survey_lengths(size_t top, size_t element_bytes, size_t sizes[MAX_LENGTHS]);

/* Whether it is one of ours that write past the cache. */
bool streams(const elt_variant *v);

/* The fewest elements that the variant would serve without a table. */
size_t default_length(const elt_variant *v);

/* The fewest elements on which the variant competes. Ours that are meant for long arrays do so from
 * a quarter of their default length: they are slower below it, or only seem quick in a loop. */
size_t earliest_length(const elt_variant *v);

/* A trial with the survey's guess of its time. All of a survey's problems read the output back. */
trial survey_trial(const survey *s, const variant_list *list, size_t v, const op_problem *problem);

/* Adds a length above the others, and races `always` with those of `wanted` that could be the
 * fastest there. */
length_times *survey_extend(survey *s, const backend *b, const variant_list *list, size_t n,
                            candidate_set wanted, candidate_set always, double effort);

/* Races variants at one of its lengths. If it has times already, theirs are replaced as by
 * race_again. */
void survey_race(const survey *s, length_times *at, const backend *b, const variant_list *list,
                 candidate_set rivals, double effort);

/* Whether longer arrays would teach nothing more: the fastest variant is so slow that it never
 * waits for memory. */
bool survey_is_compute_bound(const survey *s, size_t element_bytes);

/* The time of a call of any size, from the lengths on either side. */
double survey_ns(const survey *s, size_t variant, double n);
