#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "cli/options.h"
#include "cli/reports.h"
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
    draft d;
    write(report_open(&d), h);
    return report_close(&d, path);
}

static exit_code conclude(const request *r, history *h) {
    if (!reports_are_apart(r->html, r->json) || !report_spares_history(r->html, h) ||
        !report_spares_history(r->json, h))
        return EXIT_USAGE;
    history_judge(h, log1p(r->threshold_percent / 100));
    history_sort(h);
    if (!report_is_stdout(r->html) && !report_is_stdout(r->json))
        write_history_text(stdout, h);
    bool written = write_report(r->html, write_history_html, h);
    written &= write_report(r->json, write_history_json, h);
    return written ? gate_exit_code(history_gate(h)) : EXIT_USAGE;
}

static exit_code examine(const request *r, char *const *paths, size_t count) {
    const history_options options = {.clock = r->cpu_time ? "cpu_time" : "real_time",
                                     .same_machine = r->same_machine};
    history h;
    const bool ok = count == 1 && file_is_folder(*paths) ? history_read_folder(&h, *paths, options)
                                                         : history_read(&h, paths, count, options);
    const exit_code code = ok ? conclude(r, &h) : EXIT_USAGE;
    history_free(&h);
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
    return examine(&r, operands, count);
}

const command history_command = {
    "history", "FILE...|FOLDER", "Find steps and drift in many result files",
    "The files are in Google Benchmark's JSON, oldest first; a folder's go by their own dates.\n"
    "One repetition a file is enough. Exits with 1 if a benchmark ends slower than the best level\n"
    "that it has held, or has begun to report errors; and 3 if it cannot tell.",
    run};
