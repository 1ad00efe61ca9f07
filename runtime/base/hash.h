/* A quick hash, to notice changes. It is no defence against a forger. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t elt_hash_word(uint64_t hash, uint64_t word) {
    const uint64_t odd = 0x9e3779b97f4a7c15; /* 2^64 over the golden ratio */
    hash = (hash ^ word) * odd + 1;
    hash = (hash ^ hash >> 32) * odd;
    return hash ^ hash >> 32;
}

static inline uint64_t elt_hash_bytes(uint64_t hash, const void *data, size_t bytes) {
    uint64_t word;
    size_t done = 0;
    for (; bytes - done >= sizeof word; done += sizeof word) {
        memcpy(&word, (const char *)data + done, sizeof word);
        hash = elt_hash_word(hash, word);
    }
    word = 0;
    memcpy(&word, (const char *)data + done, bytes - done);
    return elt_hash_word(elt_hash_word(hash, word), bytes);
}
