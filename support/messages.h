/* What the command says on stderr, and its exit codes. */
#pragma once

#include <stdbool.h>

#include "support/escape.h"

typedef enum { EXIT_FINE = 0, EXIT_FINDING = 1, EXIT_USAGE = 2, EXIT_INCONCLUSIVE = 3 } exit_code;

/* The subcommand that messages name, or "". */
extern const char *cli_command_name;

/* "elemtune COMMAND: ..." on stderr, each line as by make_plain. Returns EXIT_USAGE. */
exit_code cli_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Whether standard output is a pipe that nobody reads any more. */
bool cli_reader_left(void);

/* If so, ends the process by SIGPIPE. It is for long work that writes no file. */
void cli_end_if_unread(void);
