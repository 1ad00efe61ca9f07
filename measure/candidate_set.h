/* Sets of candidates, by their indices in a list. They are values, and a zeroed one is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_CANDIDATES = 1024, NO_CANDIDATE = MAX_CANDIDATES, SET_WORDS = MAX_CANDIDATES / 64 };

typedef struct {
    uint64_t words[SET_WORDS];
} candidate_set;

/* NO_CANDIDATE is in no set, and adding it does nothing. */
static inline bool set_has(candidate_set set, size_t v) {
    return v < MAX_CANDIDATES && set.words[v / 64] >> v % 64 & 1;
}

static inline void set_add(candidate_set *set, size_t v) {
    if (v < MAX_CANDIDATES)
        set->words[v / 64] |= (uint64_t)1 << v % 64;
}

static inline candidate_set only(size_t v) {
    candidate_set set = {0};
    set_add(&set, v);
    return set;
}

/* The indices below `count`. */
static inline candidate_set set_first(size_t count) {
    candidate_set set = {0};
    while (count > 0)
        set_add(&set, --count);
    return set;
}

static inline candidate_set set_union(candidate_set a, candidate_set b) {
    for (size_t i = 0; i < SET_WORDS; i++)
        a.words[i] |= b.words[i];
    return a;
}

static inline candidate_set set_without(candidate_set a, candidate_set b) {
    for (size_t i = 0; i < SET_WORDS; i++)
        a.words[i] &= ~b.words[i];
    return a;
}

static inline candidate_set set_common(candidate_set a, candidate_set b) {
    return set_without(a, set_without(a, b));
}

static inline size_t set_count(candidate_set set) {
    size_t count = 0;
    for (size_t i = 0; i < SET_WORDS; i++)
        count += (size_t)__builtin_popcountll(set.words[i]);
    return count;
}

/* The least member that is `from` or more, or NO_CANDIDATE. */
static inline size_t set_next(candidate_set set, size_t from) {
    for (; from < MAX_CANDIDATES; from += 64 - from % 64) {
        const uint64_t rest = set.words[from / 64] >> from % 64;
        if (rest)
            return from + (size_t)__builtin_ctzll(rest);
    }
    return NO_CANDIDATE;
}

/* The set is read anew at each step, so the body may take members out of it. */
#define FOR_EACH_IN(v, set) \
    for (size_t v = set_next(set, 0); v != NO_CANDIDATE; v = set_next(set, v + 1))
