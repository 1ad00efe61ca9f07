/* A hash of compiled code, by which a table knows the code that the tuner checked.
 *
 * It covers what the loader maps from an object's file, and from each library that the object
 * links. So it changes with any source, header or flag that changes the code or its data, and not
 * when the file is copied, moved or stripped. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ELT_MAX_HASHED_OBJECTS = 256 };

/* It starts zeroed. */
typedef struct {
    uint64_t hash;
    bool is_in_program; /* whose file is not hashed, as nothing can check it from outside */
    size_t count;
    const void *seen[ELT_MAX_HASHED_OBJECTS];
} elt_code_hash;

/* Adds the object that holds `code`, and its libraries, unless they are in already. */
void elt_hash_code_at(elt_code_hash *all, const void *code);
