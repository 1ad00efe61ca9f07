/* What `compare` and `history` share: a threshold, and reports that go to files. A report's path is
 * "-" for standard output, and NULL if it was not asked for. Failures are explained on stderr. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "cli/options.h"
#include "gate/history/history.h"

enum { DEFAULT_THRESHOLD_PERCENT = 3 };

/* For a cli_option: a double above 0, with or without a percent sign. */
bool parse_percent(const char *option, const char *value, void *target);

bool report_is_stdout(const char *path);

/* False if one report would destroy the other. */
bool reports_are_apart(const char *a, const char *b);

/* False if writing the report would destroy `input`. */
bool report_spares(const char *path, const char *input);
bool report_spares_history(const char *path, const history *h);

/* A report is gathered in memory and then replaces its file whole, so that a failed write leaves
 * the earlier one. */
typedef struct {
    FILE *to;
    char *text;
    size_t size;
} draft;

FILE *report_open(draft *d);
bool report_close(draft *d, const char *path);

exit_code gate_exit_code(gate verdict);
