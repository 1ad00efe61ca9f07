/* The search for this machine's tables. */
#pragma once

#include <limits.h>

#include "runtime/base/notes.h"
#include "runtime/table/layers.h"

typedef struct {
    elt_table table;
    char path[PATH_MAX];
} elt_found_table;

/* Reads a file, or this machine's file in a folder, and checks that it is for this machine. */
elt_status elt_open_table(const char *place, elt_found_table *found);

/* Calls `visit` with each usual place: the user's, the system's, and then the installation's. */
void elt_visit_table_folders(void (*visit)(void *state, const char *folder), void *state);

/* Takes the table that ELEMTUNE_TABLE names or else every usable one in the usual places, and notes
 * each that is not. Only ELEMTUNE_STRICT makes that, or finding none, a failure, which leaves
 * `layers` empty. The caller holds the lock. */
elt_status elt_locate_tables(elt_layers *layers, elt_notes *notes);
