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

FILE *report_open(const char *path) { return report_is_stdout(path) ? stdout : fopen(path, "w"); }

bool report_close(FILE *file, const char *path) {
    if (file == stdout || (file && (ferror(file) | fclose(file)) == 0))
        return true;
    cli_error("cannot write %s: %s", path, strerror(errno));
    return false;
}

exit_code gate_exit_code(gate verdict) {
    static const exit_code codes[] = {[GATE_PASSED] = EXIT_FINE,
                                      [GATE_FAILED] = EXIT_FINDING,
                                      [GATE_INCONCLUSIVE] = EXIT_INCONCLUSIVE};
    return codes[verdict];
}
