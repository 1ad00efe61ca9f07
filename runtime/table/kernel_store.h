/* The kernel store: shared objects that the tuner built and checked, each under a key. The key is a
 * hash of all that went into the code, so a program that has been edited finds nothing. */
#pragma once

#include <limits.h>
#include <stdint.h>
#include <sys/stat.h>

#include "runtime/base/notes.h"

/* Loads the object under `key` for good, and gives the address of `symbol` in it; or NULL, with the
 * reasons in the notes. `table` is the path of the table that chose it, or NULL. The caller must
 * not hold the lock. */
void *elt_load_stored(uint64_t key, const char *symbol, const char *table, elt_notes *notes);

/* ---- What the tuner must agree on ---- */

/* The store that goes with a table, which may be NULL: the one that ELEMTUNE_KERNELS names, or the
 * one beside the table's `elemtune/tables`, or else the user's. False if there is none. */
bool elt_store_for_table(const char *table, char folder[PATH_MAX]);

/* Machines of several classes may share a store, so the name depends on this one's too. */
enum { ELT_STORED_NAME_SIZE = 20 };
void elt_stored_name(uint64_t key, char name[ELT_STORED_NAME_SIZE]);

/* A stored file ends with this word, in the machine's byte order, after the object's own bytes. The
 * loader would crash on an object that was cut short. */
uint64_t elt_stored_seal(uint64_t key, const void *object, size_t bytes);

/* Both give NULL if all is well, or else what is wrong. */
const char *elt_why_untrusted(const struct stat *file_or_folder);
const char *elt_why_unfit(int file, uint64_t key);
