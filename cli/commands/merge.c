#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"
#include "support/file.h"
#include "support/list.h"
#include "support/memory.h"
#include "tuner/kernel/entry.h"
#include "tuner/store/measurements.h"
#include "tuner/store/table_file.h"

/* From --kernel, or NULL to join everything. */
static const char *only_kernel;

static int is_table_name(const struct dirent *entry) {
    return fnmatch("*.json", entry->d_name, FNM_CASEFOLD | FNM_PERIOD) == 0 &&
           strcmp(entry->d_name, "table.schema.json") != 0;
}

typedef bool (*table_step)(const char *source, const elt_table *table, const char *target);

static bool visit_file(const char *path, const char *folder, table_step step) {
    elt_table table;
    if (!table_file_read(path, &table))
        return false;
    SCOPED char *target = table_path_in(folder, &table.fingerprint);
    const bool fine = step(path, &table, target);
    elt_table_free(&table);
    return fine;
}

static bool visit(const char *input, const char *folder, table_step step) {
    if (!file_is_folder(input))
        return visit_file(input, folder, step);
    struct dirent **names = NULL;
    const int count = scandir(input, &names, is_table_name, alphasort);
    if (count <= 0)
        cli_error("%s: %s", input, count < 0 ? strerror(errno) : "it holds no *.json table");
    bool fine = count > 0;
    for (int i = 0; i < count; i++) {
        SCOPED char *path = format_text("%s/%s", input, names[i]->d_name);
        fine = fine && visit_file(path, folder, step);
        free(names[i]);
    }
    free(names);
    return fine;
}

static bool has_sound_measurements(const char *table_path) {
    SCOPED char *path = measurements_path(table_path);
    json_auto_t *measurements = NULL;
    return measurements_read(path, &measurements);
}

static bool check(const char *source, const elt_table *table, const char *target) {
    elt_table existing;
    const bool fine =
        table_file_open(target, &table->fingerprint, &existing) && has_sound_measurements(source);
    elt_table_free(&existing);
    return fine;
}

static bool join_measurements(const char *source, const char *target) {
    SCOPED char *from = measurements_path(source), *to = measurements_path(target);
    json_auto_t *measurements = NULL;
    return measurements_read(from, &measurements) &&
           (!measurements || measurements_update(to, measurements));
}

/* At most one of two such entries holds for the plugin that programs load. */
static void warn_of_other_code(const char *source, const elt_table *table,
                               const elt_table *existing) {
    FOR_EACH (const elt_table_entry, e, table->entries, table->entry_count) {
        const elt_table_entry *old = e->code ? table_find_like(existing, e) : NULL;
        if (old && old->code && old->code != e->code)
            cli_error(
                "warning: %s: its entry for %s on %s replaces one that was checked with other "
                "code; it serves only with the build of the plugin that it was tuned with",
                source, e->op, e->dtype);
    }
}

/* Takes out of the table's JSON what is not to be joined, and gives how many entries are left. */
static size_t choose_entries(const elt_table *table) {
    json_t *kernels = json_object_get(table->json, "kernels"),
           *entries = json_object_get(table->json, "entries");
    for (size_t i = table->kernel_count; only_kernel && i-- > 0;)
        if (strcmp(table->kernels[i].kernel, only_kernel) != 0)
            json_array_remove(kernels, i);
    if (only_kernel) {
        json_array_clear(entries);
        json_object_del(table->json, "expressions");
    }
    return json_array_size(entries) + json_array_size(kernels);
}

static bool join(const char *source, const elt_table *table, const char *target) {
    elt_table existing;
    if (!table_file_open(target, &table->fingerprint, &existing))
        return false;
    if (!only_kernel)
        warn_of_other_code(source, table, &existing);
    keep_better_rows(table, &existing);
    elt_table_free(&existing);
    const size_t count = choose_entries(table);
    if (!table_file_update(target, table->json) || !journals_join(source, target, only_kernel) ||
        (!only_kernel && !join_measurements(source, target)))
        return false;
    SCOPED char *line =
        format_text("%s: %zu %s into %s", source, count, count == 1 ? "entry" : "entries", target);
    puts(make_plain(line));
    return true;
}

static exit_code merge(char **inputs, const char *folder) {
    for (char **input = inputs; *input; input++)
        if (!visit(*input, folder, check))
            return cli_error("nothing was written");
    if (!file_make_folder(folder))
        return EXIT_USAGE;
    for (char **input = inputs; *input; input++)
        if (!visit(*input, folder, join))
            return EXIT_USAGE;
    return EXIT_FINE;
}

static exit_code run(int argc, char **argv) {
    const char *folder = NULL, *description = NULL;
    const cli_option options[] = {
        {"output", "FOLDER", "where the tables go; it is made if need be", parse_text, &folder},
        {"kernel", "FILE", "join only the entries and trials of this kernel", parse_text,
         &description},
        {0}};
    char **inputs = cli_parse(argc, argv, options, 1, INT_MAX);
    if (!folder)
        return cli_error("say where the tables go, with --output FOLDER");
    kernel_description kernel = {0};
    const bool fine = !description || description_read(description, &kernel);
    only_kernel = kernel.name;
    const exit_code code = fine ? merge(inputs, folder) : EXIT_USAGE;
    description_release(&kernel);
    return code;
}

const command merge_command = {
    "merge", "TABLE|FOLDER...", "Join shards and hosts into one table for each class of machine",
    "Entries that the output folder already has are kept, unless an input has the same one; among\n"
    "inputs the last wins. Point ELEMTUNE_TABLE at the folder, and each machine finds its own.\n"
    "For each shape of a kernel of your own, the row with the greatest gain wins.",
    run};
