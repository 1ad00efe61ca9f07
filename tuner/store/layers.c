#include "tuner/store/layers.h"

#include "runtime/dispatch/policy.h"
#include "support/file.h"
#include "tuner/store/table_file.h"

static bool add_layer(elt_layers *layers, const char *path) {
    elt_layer *layer = &layers->at[layers->count];
    layer->path = path;
    if (!table_file_read(path, &layer->table))
        return false;
    layers->count++;
    return true;
}

bool layers_read(const char *path, elt_layers *layers) {
    layers->count = 0;
    if (path)
        return add_layer(layers, path);
    const elt_layers *in_use = elt_tables_in_use();
    for (size_t i = 0; i < in_use->count; i++)
        if (!add_layer(layers, in_use->at[i].path))
            return false;
    return true;
}

const elt_table_entry *layers_find(const elt_layers *layers, const backend *b, entry_key key) {
    const elt_table_entry *first = NULL;
    for (size_t i = 0; i < layers->count; i++) {
        const elt_table_entry *entry = table_find(&layers->at[i].table, b->device, key);
        elt_plan plan;
        if (entry && !elt_plan_from_entry(b->kind, key.op, key.dtype, key.tier, entry, &plan).why)
            return entry;
        first = first ? first : entry;
    }
    return first;
}

size_t layers_position(const elt_layers *layers, const char *path) {
    size_t position = 0;
    while (position < layers->count && !file_is_same(layers->at[position].path, path))
        position++;
    return position;
}
