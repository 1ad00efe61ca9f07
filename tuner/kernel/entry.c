#include "tuner/kernel/entry.h"

#include "runtime/base/settings.h"
#include "support/json.h"
#include "support/list.h"
#include "support/memory.h"
#include "tuner/compile/cache.h"
#include "tuner/kernel/prune.h"
#include "tuner/store/table_file.h"

enum { MOST_ROWS = 256 }; /* as a program loads the variant of each */

const elt_kernel_entry *find_kernel_entry(const elt_layers *tables,
                                          const kernel_description *kernel, const char *device,
                                          const elt_layer **layer) {
    for (*layer = tables->at; *layer < tables->at + tables->count; ++*layer) {
        const elt_kernel_entry *entry = table_find_kernel(&(*layer)->table, kernel->code, device);
        if (entry)
            return entry;
    }
    return NULL;
}

json_t *kernel_rows_json(const elt_table *table, const elt_kernel_entry *entry) {
    const json_t *all = json_object_get(table->json, "kernels");
    return json_object_get(json_array_get(all, (size_t)(entry - table->kernels)), "shapes");
}

shape_list kernel_entry_shapes(const elt_kernel_entry *entry, const kernel_description *kernel) {
    shape_list shapes = {0};
    for (size_t i = 0; entry && i < entry->row_count; i++)
        if (elt_shape_rank(&entry->rows[i].shape) == kernel->sizes.count)
            shapes_add(&shapes, entry->rows[i].shape);
    return shapes.count > 0 ? shapes : kernel->shapes;
}

/* The index of the row for a shape, or the number of rows. */
static size_t find_row(const json_t *rows, const elt_shape *shape) {
    size_t i = 0;
    for (elt_shape its; i < json_array_size(rows); i++)
        if (elt_shape_from_json(json_object_get(json_array_get(rows, i), "shape"), &its) &&
            elt_same_shape(&its, shape))
            break;
    return i;
}

/* NULL if the winner could not be stored. */
static json_t *publish(const char *store, const kernel_description *k, const elt_shape *shape,
                       const shape_outcome *o) {
    const bool is_default = o->winner.setting == k->default_setting;
    SCOPED char *variant = setting_text(&k->space.knobs, o->winner.setting);
    SCOPED char *cached = cache_find(o->winner.key);
    if (!is_default && !cached)
        cli_error("%s: the code of %s has gone from the cache", k->name, variant);
    if (!is_default &&
        !(cached && kernel_store_publish(store, elt_variant_key(k->code, variant), cached)))
        return NULL;
    return json_pack("{so ss sb sf s[ff] sf}", "shape", elt_shape_json(shape), "variant",
                     is_default ? ELT_DEFAULT_VARIANT : variant, "general", o->awkward.passed,
                     "gain", o->gain.gain, "interval", o->gain.low, o->gain.high, "default_ns",
                     o->default_ns);
}

/* A variant that is general in no new row may not be so in an old one. */
static void keep_other_rows(json_t *rows, const elt_table *before, const testbed *t,
                            const journal *j) {
    const elt_kernel_entry *old = table_find_kernel(before, t->kernel->code, t->device);
    const size_t new_rows = json_array_size(rows);
    for (size_t i = 0; old && i < old->row_count && json_array_size(rows) < MOST_ROWS; i++) {
        if (find_row(rows, &old->rows[i].shape) < json_array_size(rows) ||
            journal_has_failed(j, old->rows[i].variant))
            continue;
        json_t *row = json_array_get(kernel_rows_json(before, old), i);
        for (size_t n = 0; n < new_rows; n++)
            if (json_is_false(json_object_get(json_array_get(rows, n), "general")) &&
                strcmp(json_text_at(json_array_get(rows, n), "variant"), old->rows[i].variant) == 0)
                json_object_set_new(row, "general", json_false());
        json_array_append(rows, row);
    }
}

bool save_kernel_entry(const char *table_path, const char *store, const testbed *t,
                       const journal *j, const shape_outcome *outcomes) {
    json_auto_t *rows = json_array(), *table = table_new();
    for (size_t shape = 0; shape < j->shapes->count; shape++)
        if (outcomes[shape].is_settled &&
            json_array_append_new(
                rows, publish(store, t->kernel, &j->shapes->at[shape], &outcomes[shape])) != 0)
            return false;
    elt_table before;
    if (!table_file_open(table_path, &elt_get_settings()->fingerprint, &before))
        return false;
    keep_other_rows(rows, &before, t, j);
    json_object_set_new(table, "kernels",
                        json_pack("[{ss ss* so sO}]", "kernel", t->kernel->name, "device",
                                  t->kernel->device == ELT_DEVICE_CPU ? NULL : t->device, "code",
                                  code_json(t->kernel->code), "shapes", rows));
    const bool fine = table_file_update(table_path, table) &&
                      prune_store(table_path, store, t->kernel->code, &before);
    elt_table_free(&before);
    return fine;
}

void keep_better_rows(const elt_table *news, const elt_table *old) {
    FOR_EACH (const elt_kernel_entry, e, news->kernels, news->kernel_count) {
        const elt_kernel_entry *known = table_find_kernel(old, e->code, e->device);
        json_t *rows = kernel_rows_json(news, e);
        for (size_t i = 0; known && i < known->row_count; i++) {
            json_t *row = json_array_get(kernel_rows_json(old, known), i);
            const size_t place = find_row(rows, &known->rows[i].shape);
            if (place == json_array_size(rows))
                json_array_append(rows, row);
            else if (json_number_at(row, "gain") >
                     json_number_at(json_array_get(rows, place), "gain"))
                json_array_set(rows, place, row);
        }
    }
}
