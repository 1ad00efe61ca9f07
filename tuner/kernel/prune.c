#include "tuner/kernel/prune.h"

#include <unistd.h>

#include "runtime/base/settings.h"
#include "runtime/table/kernel_store.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"
#include "tuner/kernel/journal.h"
#include "tuner/store/table_file.h"

static bool owns_store(const char *table_path, const char *store) {
    SCOPED char *tables = format_text("%s/../tables", store);
    SCOPED char *own = table_path_in(tables, &elt_get_settings()->fingerprint);
    return !elt_get_settings()->kernels && file_is_same(own, table_path);
}

/* Of a variant, or of the empty file that marks it. */
static char *stored_path(const char *store, uint64_t code, const char *variant, bool is_mark) {
    char name[ELT_STORED_NAME_SIZE];
    elt_stored_name(elt_variant_key(code, variant), name);
    return format_text("%s/%s%s", store, name, is_mark ? ".keep" : "");
}

static bool mark_variants(const char *store, const elt_kernel_entry *entry) {
    bool fine = true;
    for (size_t i = 0; fine && i < entry->row_count; i++) {
        SCOPED char *mark = stored_path(store, entry->code, entry->rows[i].variant, true);
        fine = strcmp(entry->rows[i].variant, ELT_DEFAULT_VARIANT) == 0 || file_write(mark, "", 0);
    }
    return fine;
}

static void remove_variant(const char *store, uint64_t code, const char *variant) {
    SCOPED char *path = stored_path(store, code, variant, false);
    SCOPED char *mark = stored_path(store, code, variant, true);
    if (access(mark, F_OK) != 0)
        unlink(path);
}

/* The trials also name the winners of earlier runs. */
static void remove_variants(const char *store, const elt_kernel_entry *entry, const char *trials) {
    for (size_t i = 0; i < entry->row_count; i++)
        remove_variant(store, entry->code, entry->rows[i].variant);
    SCOPED char *text = file_read(trials, NULL);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        json_auto_t *json = json_loads(line, 0, NULL);
        remove_variant(store, entry->code, json_text_at(json, "setting"));
    }
}

static bool has_code(const elt_table *table, uint64_t code) {
    for (size_t i = 0; i < table->kernel_count; i++)
        if (table->kernels[i].code == code)
            return true;
    return false;
}

bool prune_store(const char *table_path, const char *store, uint64_t code,
                 const elt_table *before) {
    elt_table now;
    if (!table_file_read(table_path, &now))
        return false;
    const bool is_owner = owns_store(table_path, store);
    bool fine = true;
    for (size_t i = 0; fine && !is_owner && i < now.kernel_count; i++)
        fine = now.kernels[i].code != code || mark_variants(store, &now.kernels[i]);
    for (size_t i = 0; i < before->kernel_count; i++) {
        const elt_kernel_entry *old = &before->kernels[i];
        /* An entry for another GPU shares the variants. */
        if (has_code(&now, old->code))
            continue;
        SCOPED char *trials = journal_path(table_path, old->kernel, old->code, old->device);
        if (is_owner)
            remove_variants(store, old, trials);
        unlink(trials);
    }
    elt_table_free(&now);
    return fine;
}
