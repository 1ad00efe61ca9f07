#include "tuner/store/table_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "runtime/registry/rules.h"
#include "support/file.h"
#include "support/json.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/messages.h"
#include "tuner/search/bands.h"

bool table_file_read(const char *path, elt_table *table) {
    if (elt_table_read(path, table) != ELT_OK) {
        cli_error("%s", elt_last_error());
        return false;
    }
    if (json_lower_keys(table->json))
        return true;
    cli_error("%s: " JSON_KEY_TWICE, path);
    elt_table_free(table);
    return false;
}

bool table_file_open(const char *path, const elt_fingerprint *fingerprint, elt_table *table) {
    *table = (elt_table){0};
    struct stat info;
    if (stat(path, &info) != 0 ? errno == ENOENT : info.st_size == 0)
        return true;
    if (table_file_read(path, table)) {
        if (elt_table_matches(table, fingerprint) == ELT_OK)
            return true;
        cli_error("%s: %s", path, elt_last_error());
        elt_table_free(table);
    }
    cli_error("that file is left as it is; remove it, or choose another --output");
    return false;
}

static json_t *entry_json(const elt_table *table, const elt_table_entry *entry) {
    return json_array_get(json_object_get(table->json, "entries"),
                          (size_t)(entry - table->entries));
}

static int compare_entries(const elt_table_entry *a, const elt_table_entry *b) {
    int order = strcasecmp(a->device, b->device);
    order = order ? order : strcasecmp(a->tier, b->tier);
    order = order ? order : strcasecmp(a->dtype, b->dtype);
    return order ? order : strcasecmp(a->op, b->op);
}

const elt_table_entry *table_find_like(const elt_table *table, const elt_table_entry *wanted) {
    for (size_t i = 0; i < table->entry_count; i++)
        if (compare_entries(&table->entries[i], wanted) == 0)
            return &table->entries[i];
    return NULL;
}

const elt_table_entry *table_find(const elt_table *table, const char *device, entry_key key) {
    return table_find_like(table, &(elt_table_entry){.op = elt_op_info(key.op)->name,
                                                     .dtype = elt_dtype_info(key.dtype)->name,
                                                     .device = device,
                                                     .tier = elt_tier_name(key.tier)});
}

const elt_kernel_entry *table_find_kernel(const elt_table *table, uint64_t code,
                                          const char *device) {
    for (size_t i = 0; i < table->kernel_count; i++)
        if (table->kernels[i].code == code && strcasecmp(table->kernels[i].device, device) == 0)
            return &table->kernels[i];
    return NULL;
}

/* Some tools save whole numbers as reals. */
static int64_t whole_member(const json_t *object, const char *key) {
    const double number = json_number_at(object, key);
    return number >= 0 && number <= UINT32_MAX ? (int64_t)number : 0;
}

provenance table_provenance(const elt_table *table, const elt_table_entry *entry) {
    const json_t *json = entry_json(table, entry);
    return (provenance){whole_member(json, "stamp"), whole_member(json, "threads_tried"),
                        whole_member(json, "workload"), whole_member(json, "left_out")};
}

json_t *table_new(void) {
    return json_pack("{sssisosos[]}", "format", ELT_TABLE_FORMAT, "version", ELT_TABLE_VERSION,
                     "fingerprint", fingerprint_json(), "machine", machine_json(this_machine()),
                     "entries");
}

static json_t *band_json(const elt_plan *plan, size_t index) {
    const elt_band *band = &plan->bands[index], *before = index ? band - 1 : NULL;
    const json_int_t from = (json_int_t)band_from(plan, index);
    const char *name = plan->keeps_default ? ELT_DEFAULT_VARIANT : band->variant->def.name;
    const bool repeats = before && before->variant == band->variant && before->runner_up;
    if (band->runner_up && !repeats)
        return json_pack("[Isisi]", from, name, band->threads, band->runner_up->def.name,
                         band->margin_permille);
    return band->threads > 1 ? json_pack("[Isi]", from, name, band->threads)
                             : json_pack("[Is]", from, name);
}

json_t *code_json(uint64_t code) { return code ? json_sprintf("%016" PRIx64, code) : NULL; }

/* Every program parses the table at start-up, so usual values are left unsaid. */
void table_add(json_t *table, const char *device, entry_key key, const elt_plan *plan,
               provenance p) {
    json_t *bands = json_array();
    for (size_t i = 0; i < band_count(plan); i++)
        if (!plan->keeps_default || i == 0 || plan->bands[i].threads != plan->bands[i - 1].threads)
            json_array_append_new(bands, band_json(plan, i));
    json_array_append_new(
        json_object_get(table, "entries"),
        json_pack("{ssssss*ss*so*sIsIso*so*so}", "op", elt_op_info(key.op)->name, "dtype",
                  elt_dtype_info(key.dtype)->name, "device", strcmp(device, "cpu") ? device : NULL,
                  "tier", key.tier == ELT_TIER_ACCURATE ? NULL : elt_tier_name(key.tier), "code",
                  code_json(elt_plan_code(plan)), "stamp", (json_int_t)p.stamp, "threads_tried",
                  (json_int_t)p.threads_tried, "workload",
                  p.workload ? json_integer(p.workload) : NULL, "left_out",
                  p.left_out ? json_integer(p.left_out) : NULL, "bands", bands));
}

void table_set_blocking(json_t *table, elt_blocking blocking) {
    json_t *from = blocking.threads_from ? json_integer((json_int_t)blocking.threads_from) : NULL;
    json_object_set_new(table, "expressions",
                        json_pack("{sIso*}", "block_bytes", (json_int_t)blocking.block_bytes,
                                  "threads_from", from));
}

void table_add_stale(json_t *table, const elt_table *from, const elt_table_entry *entry) {
    json_t *copy = json_copy(entry_json(from, entry));
    json_object_del(copy, "stamp");
    json_array_append_new(json_object_get(table, "entries"), copy);
}

typedef struct {
    const elt_table_entry *entry;
    json_t *json;
    size_t rank; /* of rows for the same key the first counts, as in the runtime */
} row;

static int compare_rows(const void *left, const void *right) {
    const row *a = left, *b = right;
    const int order = compare_entries(a->entry, b->entry);
    return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

/* Sorted, so that the file does not depend on the order of tuning or merging. */
static json_t *join_entries(const char *path, const elt_table *old, const elt_table *new) {
    const size_t count = old->entry_count + new->entry_count;
    SCOPED row *rows = allocate(count, sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        const elt_table *table = i < new->entry_count ? new : old;
        const elt_table_entry *entry = &table->entries[table == new ? i : i - new->entry_count];
        rows[i] = (row){entry, entry_json(table, entry), i};
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    json_t *entries = json_array();
    FOR_EACH (const row, r, rows, count) {
        if (r == rows || compare_entries(r[-1].entry, r->entry) != 0)
            json_array_append(entries, r->json);
        else if ((r[-1].rank < new->entry_count) == (r->rank < new->entry_count))
            cli_error(
                "warning: one table had two entries for %s on %s (%s), and %s gets only the first",
                r->entry->op, r->entry->dtype, r->entry->tier, path);
    }
    return entries;
}

/* The newest come first. Several builds of a kernel may be in use, as may several kernels of one
 * name, so a few revisions stay. */
static json_t *join_kernels(const elt_table *old, const elt_table *new) {
    enum { MOST_REVISIONS = 8 };
    json_t *kernels = json_array();
    json_array_extend(kernels, json_object_get(new->json, "kernels"));
    for (size_t i = 0; i < old->kernel_count; i++) {
        const elt_kernel_entry *e = &old->kernels[i];
        json_t *entry = json_array_get(json_object_get(old->json, "kernels"), i);
        size_t revisions = 0;
        for (size_t k = 0; k < json_array_size(kernels); k++) {
            const json_t *kept = json_array_get(kernels, k);
            revisions +=
                strcasecmp(json_text_at(kept, "kernel"), e->kernel) == 0 &&
                strcasecmp(json_text_at(kept, "device"), json_text_at(entry, "device")) == 0;
        }
        if (revisions < MOST_REVISIONS && !table_find_kernel(new, e->code, e->device))
            json_array_append(kernels, entry);
    }
    return kernels;
}

/* The news pass through the runtime's reader, so we never write what it would refuse. */
static json_t *join_tables(const char *path, json_t *news) {
    elt_table old, new;
    SCOPED char *text = json_dumps(news, JSON_COMPACT);
    if (elt_table_parse(text, text ? strlen(text) : 0, &new) != ELT_OK) {
        cli_error("cannot write %s: %s", path, elt_last_error());
        return NULL;
    }
    json_t *joined = NULL;
    if (table_file_open(path, &new.fingerprint, &old)) {
        joined = old.json ? json_copy(old.json) : json_object();
        json_object_update(joined, new.json);
        json_object_set_new(joined, "entries", join_entries(path, &old, &new));
        if (new.kernels)
            json_object_set_new(joined, "kernels", join_kernels(&old, &new));
        elt_table_free(&old);
    }
    elt_table_free(&new);
    return joined;
}

bool table_file_update(const char *path, json_t *table) {
    return file_replace(path, join_tables, table);
}

static json_t *without_entry(const char *path, json_t *unwanted) {
    elt_table table;
    if (!table_file_read(path, &table))
        return NULL;
    json_t *edited = json_copy(table.json), *kept = json_array();
    const elt_table_entry key = {json_text_at(unwanted, "op"), json_text_at(unwanted, "dtype"),
                                 json_text_at(unwanted, "device"),
                                 .tier = json_text_at(unwanted, "tier")};
    FOR_EACH (const elt_table_entry, e, table.entries, table.entry_count)
        if (compare_entries(e, &key) != 0)
            json_array_append(kept, entry_json(&table, e));
    json_object_set_new(edited, "entries", kept);
    elt_table_free(&table);
    return edited;
}

bool table_file_remove(const char *path, const elt_table_entry *entry) {
    json_auto_t *unwanted = json_pack("{ssssssss}", "op", entry->op, "dtype", entry->dtype,
                                      "device", entry->device, "tier", entry->tier);
    return file_replace(path, without_entry, unwanted);
}

char *table_path_in(const char *folder, const elt_fingerprint *fingerprint) {
    char name[ELT_TABLE_NAME_SIZE];
    elt_table_file_name(fingerprint, name);
    return format_text("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}
