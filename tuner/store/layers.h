/* The tables that a command looks at: one that the user names, or all that programs would load. */
#pragma once

#include "runtime/table/layers.h"
#include "tuner/space/variant_list.h"

/* Reads the table at `path` or, if that is NULL, those in use, which may be none. On failure it has
 * said why. Either way the caller frees `layers`. */
bool layers_read(const char *path, elt_layers *layers);

/* The entry that would serve a key on the backend's device: the first that can be used. If none
 * can, it is the first that there is, or NULL. */
const elt_table_entry *layers_find(const elt_layers *layers, const backend *b, entry_key key);

/* The position of the table at `path`, or the count of the layers if it is not among them. */
size_t layers_position(const elt_layers *layers, const char *path);
