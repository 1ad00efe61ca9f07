/* Finds a kernel's files, and hashes all that goes into its code.
 *
 * The build and the tuner must come to the same hash, perhaps on different machines and in
 * different folders. So it covers contents rather than paths, and no compiler is asked. Headers are
 * found by reading each #include, whatever #if it stands under, since any setting may be the one to
 * use it. */
#pragma once

#include "tuner/description/description.h"

/* Reads a description, makes its paths absolute, and sets `files` and `code`. On failure it has
 * said why. Release it either way. */
bool description_open(const char *path, kernel_description *k);

/* Whether the hash covers this file, or leaves it out as a part of the system. */
bool description_covers(const kernel_description *k, const char *path);

/* It changes when one of the files does, and is quick to take. */
uint64_t description_stamp(const kernel_description *k);

/* Whether a path names a shared library. */
bool is_shared_library(const char *path);
