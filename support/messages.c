#include "support/messages.h"

#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/escape.h"

const char *cli_command_name = "";

exit_code cli_error(const char *format, ...) {
    char message[4 * PATH_MAX];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    fprintf(stderr, "elemtune%s%s: ", *cli_command_name ? " " : "", cli_command_name);
    for (char *rest = message; rest;)
        fprintf(stderr, "%s\n", make_plain(strsep(&rest, "\n")));
    return EXIT_USAGE;
}

bool cli_reader_left(void) {
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP);
}

void cli_end_if_unread(void) {
    if (!cli_reader_left())
        return;
    signal(SIGPIPE, SIG_DFL);
    raise(SIGPIPE);
}
