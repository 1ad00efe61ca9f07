#include "tuner/store/table_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "bench/memory.h"
#include "runtime/rules.h"
#include "tuner/cli.h"
#include "tuner/search/bands.h"
#include "tuner/store/file.h"
#include "tuner/store/json.h"

/* The copy shares its strings with the original, so the entries stay valid. */
static void lower_keys(elt_table *table) {
    json_t *lowered = json_lower_keys(table->json);
    json_decref(table->json);
    table->json = lowered;
}

bool table_file_read(const char *path, elt_table *table) {
    if (elt_table_read(path, table) != ELT_OK) {
        cli_error("%s", elt_last_error());
        return false;
    }
    lower_keys(table);
    return true;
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

const elt_table_entry *table_find(const elt_table *table, const char *device, contest s,
                                  int64_t *stamp) {
    const elt_table_entry wanted = {.op = elt_op_info(s.op)->name,
                                    .dtype = elt_dtype_info(s.dtype)->name,
                                    .device = device,
                                    .tier = elt_tier_name(s.tier)};
    for (size_t i = table->entry_count; i-- > 0;) {
        const elt_table_entry *entry = &table->entries[i];
        if (compare_entries(entry, &wanted) == 0) {
            *stamp = json_integer_value(json_object_get(entry_json(table, entry), "stamp"));
            return entry;
        }
    }
    return NULL;
}

json_t *table_new(void) {
    return json_pack("{sssisosos[]}", "format", ELT_TABLE_FORMAT, "version", ELT_TABLE_VERSION,
                     "fingerprint", fingerprint_json(), "machine", machine_json(this_machine()),
                     "entries");
}

static json_t *band_json(const elt_plan *plan, size_t index) {
    const elt_band *band = &plan->bands[index];
    json_t *json = json_pack("{sIsssi}", "from", (json_int_t)band_from(plan, index), "variant",
                             band->variant->def.name, "threads", band->threads);
    if (band->runner_up) {
        json_object_set_new(json, "runner_up", json_string(band->runner_up->def.name));
        json_object_set_new(json, "margin_permille", json_integer(band->margin_permille));
    }
    return json;
}

/* Every program parses the table at start-up, so the usual device and tier are left unsaid. */
void table_add(json_t *table, const char *device, const field *f, const elt_plan *plan) {
    const contest s = f->contest;
    json_t *bands = json_array();
    for (size_t i = 0; i < band_count(plan); i++)
        json_array_append_new(bands, band_json(plan, i));
    json_array_append_new(json_object_get(table, "entries"),
                          json_pack("{ssssss*ss*sIso}", "op", elt_op_info(s.op)->name, "dtype",
                                    elt_dtype_info(s.dtype)->name, "device",
                                    strcmp(device, "cpu") ? device : NULL, "tier",
                                    s.tier == ELT_TIER_ACCURATE ? NULL : elt_tier_name(s.tier),
                                    "stamp", (json_int_t)field_stamp(f), "bands", bands));
}

typedef struct {
    const elt_table_entry *entry;
    json_t *json;
    size_t age; /* later is newer */
} row;

static int compare_rows(const void *left, const void *right) {
    const row *a = left, *b = right;
    const int order = compare_entries(a->entry, b->entry);
    return order ? order : (a->age > b->age) - (a->age < b->age);
}

/* Sorted, so that the file does not depend on the order of tuning or merging. */
static json_t *join_entries(const elt_table *old, const elt_table *new) {
    const size_t count = old->entry_count + new->entry_count;
    row *rows = allocate(count, sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        const elt_table *table = i < old->entry_count ? old : new;
        const elt_table_entry *entry = &table->entries[table == old ? i : i - old->entry_count];
        rows[i] = (row){entry, entry_json(table, entry), i};
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    json_t *entries = json_array();
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || compare_entries(rows[i].entry, rows[i + 1].entry) != 0)
            json_array_append(entries, rows[i].json);
    free(rows);
    return entries;
}

/* The news pass through the runtime's reader, so we never write what it would refuse. */
static json_t *join_tables(const char *path, json_t *news) {
    elt_table old, new;
    char *text = json_dumps(news, JSON_COMPACT);
    const elt_status status = elt_table_parse(text, text ? strlen(text) : 0, &new);
    free(text);
    if (status != ELT_OK) {
        cli_error("cannot write %s: %s", path, elt_last_error());
        return NULL;
    }
    json_t *joined = NULL;
    if (table_file_open(path, &new.fingerprint, &old)) {
        joined = old.json ? json_copy(old.json) : json_object();
        json_object_update(joined, new.json);
        json_object_set_new(joined, "entries", join_entries(&old, &new));
        elt_table_free(&old);
    }
    elt_table_free(&new);
    return joined;
}

bool table_file_update(const char *path, json_t *table) {
    return file_replace(path, join_tables, table);
}

char *table_path_in(const char *folder, const elt_fingerprint *fingerprint) {
    char name[ELT_TABLE_NAME_SIZE];
    elt_table_file_name(fingerprint, name);
    return format_text("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}
