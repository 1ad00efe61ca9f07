#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "cli/options.h"
#include "cli/reports.h"
#include "gate/history/folder.h"
#include "gate/history/output.h"
#include "support/file.h"

typedef struct {
    double threshold_percent;
    bool cpu_time, same_machine;
    const char *html, *json;
} request;

static bool write_report(const char *path, void (*write)(FILE *, const history *),
                         const history *h) {
    if (!path)
        return true;
    FILE *file = report_open(path);
    if (file)
        write(file, h);
    return report_close(file, path);
}

static exit_code conclude(const request *r, history *h) {
    history_judge(h, log1p(r->threshold_percent / 100));
    if (!report_is_stdout(r->html) && !report_is_stdout(r->json))
        write_history_text(stdout, h);
    bool written = write_report(r->html, write_history_html, h);
    written &= write_report(r->json, write_history_json, h);
    return written ? gate_exit_code(history_gate(h)) : EXIT_USAGE;
}

static exit_code examine_files(const request *r, char *const *paths, size_t count, bool by_date) {
    for (size_t i = 0; i < count; i++)
        if (!report_spares(r->html, paths[i]) || !report_spares(r->json, paths[i]))
            return EXIT_USAGE;
    const history_options options = {r->cpu_time ? "cpu_time" : "real_time", r->same_machine,
                                     by_date};
    history h;
    const exit_code code = history_read(&h, paths, count, options) ? conclude(r, &h) : EXIT_USAGE;
    history_free(&h);
    return code;
}

static exit_code examine_folder(const request *r, const char *folder) {
    size_t count;
    char **paths = list_result_files(folder, &count);
    if (!paths)
        return EXIT_USAGE;
    const exit_code code = examine_files(r, paths, count, true);
    while (count)
        free(paths[--count]);
    free(paths);
    return code;
}

static exit_code run(int argc, char **argv) {
    request r = {.threshold_percent = DEFAULT_THRESHOLD_PERCENT};
    const cli_option options[] = {
        {"threshold", "PERCENT", "the change that counts; 3 by default", parse_percent,
         &r.threshold_percent},
        {"cpu-time", NULL, "follow CPU time, not real time", parse_switch, &r.cpu_time},
        {"same-machine", NULL, "ignore what the files say of their machines", parse_switch,
         &r.same_machine},
        {"html", "FILE", "also write a page of charts; - writes it instead of the text", parse_text,
         &r.html},
        {"json", "FILE", "likewise JSON", parse_text, &r.json},
        {0}};
    char **operands = cli_parse(argc, argv, options, 1, INT_MAX);
    if (report_is_stdout(r.html) && report_is_stdout(r.json))
        return cli_error("only one report can go to standard output; name a file for the other");
    size_t count = 1;
    while (operands[count])
        count++;
    return count == 1 && file_is_folder(*operands) ? examine_folder(&r, *operands)
                                                   : examine_files(&r, operands, count, false);
}

const command history_command = {
    "history", "FILE...|FOLDER", "Find steps and drift in many result files",
    "The files are in Google Benchmark's JSON, oldest first; a folder's go by their own dates.\n"
    "One repetition a file is enough. Exits with 1 if a benchmark ends slower than it began, and\n"
    "3 if none has enough runs to tell.",
    run};
