#include <stdio.h>

#include "cli/kernel/commands.h"
#include "cli/options.h"
#include "support/file.h"
#include "support/memory.h"
#include "tuner/report/page.h"
#include "tuner/store/layers.h"
#include "tuner/store/measurements.h"

static bool read_measurements(const char *table_path, const char *output, json_t **measurements) {
    SCOPED char *path = measurements_path(table_path);
    if (output && (file_is_same(output, table_path) || file_is_same(output, path))) {
        cli_error("--output %s is what the report is made from", output);
        return false;
    }
    const bool fine = measurements_read(path, measurements);
    if (fine && !*measurements)
        cli_error("warning: %s is missing or empty, so there are no charts for that table's "
                  "entries; 'elemtune tune --fresh' measures them",
                  path);
    return fine;
}

static exit_code write_page(const char *page, const char *output) {
    if (!page)
        return cli_error("the table has no entry for a selected op and dtype");
    if (!output)
        fputs(page, stdout);
    return !output || file_replace_text(output, page) ? EXIT_FINE : EXIT_USAGE;
}

static exit_code report(const elt_layers *tables, const selection *wanted, const char *output) {
    if (tables->count == 0)
        return cli_error("no table is in use; name one, or run 'elemtune tune'");
    json_t *measurements[ELT_MAX_LAYERS] = {NULL};
    bool fine = true;
    for (size_t i = 0; fine && i < tables->count; i++)
        fine = read_measurements(tables->at[i].path, output, &measurements[i]);
    SCOPED char *page = fine ? report_page(tables, measurements, wanted) : NULL;
    for (size_t i = 0; i < tables->count; i++)
        json_decref(measurements[i]);
    return fine ? write_page(page, output) : EXIT_USAGE;
}

static exit_code report_own_kernel(const char *kernel, const elt_layers *tables,
                                   const char *output) {
    cli_refuse_with("--kernel", "op dtype");
    for (size_t i = 0; output && i <= tables->count; i++)
        if (file_is_same(output, i < tables->count ? tables->at[i].path : kernel))
            return cli_error("--output %s is what the report is made from", output);
    SCOPED char *page = report_kernel(kernel, tables);
    return page ? write_page(page, output) : EXIT_USAGE;
}

static exit_code run(int argc, char **argv) {
    selection wanted = {0};
    const char *output = NULL, *kernel = NULL;
    const cli_option options[] = {
        SELECTION_OPTIONS(&wanted),
        KERNEL_OPTION(&kernel),
        {"output", "FILE", "where the page goes (default: standard output)", parse_text, &output},
        {0}};
    const char *path = *cli_parse(argc, argv, options, 0, 1);
    elt_layers tables;
    const exit_code code = !layers_read(path, &tables) ? EXIT_USAGE
                           : kernel                    ? report_own_kernel(kernel, &tables, output)
                                                       : report(&tables, &wanted, output);
    elt_layers_free(&tables);
    return code;
}

const command report_command = {
    "report", "[TABLE]", "Show a table and its measurements as one HTML page",
    "The page has each variant's speed against size, the chosen bands, the speed of memcpy, the\n"
    "measured errors and the machine, and for a sweep error against speed. TABLE may be from any\n"
    "machine. Without it, each entry comes from the first of the tables in use that has it.\n"
    "With --kernel, it has each shape's gain, the search's progress, and which knobs mattered.",
    run};
