#include "cli/reports.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/file.h"
#include "support/memory.h"

bool parse_percent(const char *option, const char *value, void *target) {
    const size_t length = strlen(value);
    char *number = format_text("%.*s", (int)(length - (length && value[length - 1] == '%')), value);
    const bool ok = parse_positive(option, number, target);
    free(number);
    return ok;
}

bool report_is_stdout(const char *path) { return path && strcmp(path, "-") == 0; }

bool report_spares(const char *path, const char *input) {
    struct stat info;
    if (!path || report_is_stdout(path) || !file_is_same(path, input) || stat(path, &info) != 0 ||
        !S_ISREG(info.st_mode))
        return true;
    cli_error("a report would overwrite %s, which is being compared", path);
    return false;
}

/* A pipe, a device, or a file that our own output goes to, cannot be replaced. */
static bool is_stream(const char *path) {
    struct stat info;
    return (stat(path, &info) == 0 && !S_ISREG(info.st_mode)) || file_is_same(path, "/dev/stderr");
}

bool reports_are_apart(const char *a, const char *b) {
    if (!a || !b || report_is_stdout(a) || is_stream(a) ||
        (strcmp(a, b) != 0 && !file_is_same(a, b)))
        return true;
    cli_error("two reports would go to %s; give each its own file", a);
    return false;
}

bool report_spares_history(const char *path, const history *h) {
    bool spared = true;
    for (size_t i = 0; i < h->run_count; i++)
        spared = spared && report_spares(path, h->runs[i].path);
    for (size_t i = 0; i < h->copy_count; i++)
        spared = spared && report_spares(path, h->copies[i]);
    return spared;
}

FILE *report_open(draft *d) {
    d->to = open_memstream(&d->text, &d->size);
    if (!d->to)
        exit(cli_error("out of memory"));
    return d->to;
}

static bool deliver(const char *text, const char *path) {
    if (report_is_stdout(path) || file_is_same(path, "/dev/stdout")) {
        fputs(text, stdout); /* main reports a failure */
        return true;
    }
    if (!is_stream(path))
        return file_replace_text(path, text);
    FILE *file = fopen(path, "a");
    if (file && ((fputs(text, file) < 0) | fclose(file)) == 0)
        return true;
    cli_error("cannot write %s: %s", path, strerror(errno));
    return false;
}

bool report_close(draft *d, const char *path) {
    if (ferror(d->to) | fclose(d->to))
        exit(cli_error("out of memory"));
    const bool written = deliver(d->text, path);
    free(d->text);
    return written;
}

exit_code gate_exit_code(gate verdict) {
    static const exit_code codes[] = {[GATE_PASSED] = EXIT_FINE,
                                      [GATE_FAILED] = EXIT_FINDING,
                                      [GATE_INCONCLUSIVE] = EXIT_INCONCLUSIVE};
    return codes[verdict];
}
