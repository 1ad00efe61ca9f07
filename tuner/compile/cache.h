/* Where compiled code is kept: first in the user's cache, and once it is chosen in the kernel
 * store. Both hold the same sealed files (see runtime/table/kernel_store.h), which appear whole or
 * not at all. Functions that fail have said why on stderr. Release their paths with free. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The file under this key, or NULL if there is none that is whole. */
char *cache_find(uint64_t key);
char *cache_add(uint64_t key, const char *compiled);

/* A new folder for a compiler's files. */
char *cache_make_scratch(void);
void cache_remove_scratch(const char *scratch);

/* Makes the kernel store that goes with a table, and checks that programs will trust it. Ask before
 * tuning, so that no work is done in vain. */
char *kernel_store_open(const char *table);

/* Copies a file of the cache into that store, where programs find it under `key`. */
bool kernel_store_publish(const char *store, uint64_t key, const char *cached);
