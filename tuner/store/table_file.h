/* Tables on disk. Functions that fail have said why on stderr. */
#pragma once

#include "runtime/table/table.h"
#include "tuner/space/variant_list.h"

/* As elt_table_read, with the keys of table->json in lower case. */
bool table_file_read(const char *path, elt_table *table);

/* A table that we may add to: one for this fingerprint, or a missing or empty file, which gives no
 * entries. Anything else is someone's data, and is refused. */
bool table_file_open(const char *path, const elt_fingerprint *fingerprint, elt_table *table);

/* The entry for a key, or NULL. */
const elt_table_entry *table_find(const elt_table *table, const char *device, entry_key key);

/* The same for the key and device of another table's entry. */
const elt_table_entry *table_find_like(const elt_table *table, const elt_table_entry *wanted);

/* The entry for a revision of a user's kernel, or NULL. */
const elt_kernel_entry *table_find_kernel(const elt_table *table, uint64_t code,
                                          const char *device);

/* What an entry was measured with, so that the tuner can tell when to measure it again. */
typedef struct {
    int64_t stamp; /* the variants_stamp */
    int64_t threads_tried;
    int64_t workload; /* a stamp of the usage, or 0 */
    int64_t left_out; /* the variants that failed their check */
} provenance;

/* Zero where the entry does not say. */
provenance table_provenance(const elt_table *table, const elt_table_entry *entry);

/* An entry's "code", or NULL for 0. */
json_t *code_json(uint64_t code);

/* A table for this machine, with no entries yet. */
json_t *table_new(void);
void table_add(json_t *table, const char *device, entry_key key, const elt_plan *plan,
               provenance p);

/* What is 0 is left unsaid. */
void table_set_blocking(json_t *table, elt_blocking blocking);

/* Adds another table's entry without its stamp: it still serves, but is due to be measured. */
void table_add_stale(json_t *table, const elt_table *from, const elt_table_entry *entry);

/* Puts a table's entries into the file, and keeps the others that it has at that moment. */
bool table_file_update(const char *path, json_t *table);

/* Takes the entry for the same thing out of the file. */
bool table_file_remove(const char *path, const elt_table_entry *entry);

/* Where a folder keeps the table of such machines. Free the result. */
char *table_path_in(const char *folder, const elt_fingerprint *fingerprint);
