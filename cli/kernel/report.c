#include "cli/kernel/commands.h"
#include "support/memory.h"
#include "tuner/kernel/entry.h"
#include "tuner/kernel/page.h"

/* The table may be from any machine, so this takes the newest entry for any device. */
static char *report_from(const kernel_description *k, const elt_layer *layer) {
    const elt_table *table = &layer->table;
    const elt_kernel_entry *entry = table->kernels;
    while (entry < table->kernels + table->kernel_count && entry->code != k->code)
        entry++;
    if (entry == table->kernels + table->kernel_count || entry->row_count == 0)
        return NULL;
    const shape_list shapes = kernel_entry_shapes(entry, k);
    journal j;
    journal_open(&j, layer->path, k, entry->device, &shapes);
    if (j.outcomes.count == 1)
        cli_error("warning: %s has no trials on all of the shapes, so the search is not shown",
                  j.path);
    SCOPED char *machine = format_text("%s (%s)", table->fingerprint.name, entry->device);
    char *page = kernel_page(&j, kernel_rows_json(table, entry), machine);
    journal_close(&j);
    return page;
}

char *report_kernel(const char *path, const elt_layers *tables) {
    kernel_description k;
    const bool is_open = description_open(path, &k);
    char *page = NULL;
    for (size_t i = 0; is_open && !page && i < tables->count; i++)
        page = report_from(&k, &tables->at[i]);
    if (is_open && !page)
        cli_error("no table has an entry for this very code of %s: run 'elemtune tune --kernel'",
                  k.name);
    description_release(&k);
    return page;
}
