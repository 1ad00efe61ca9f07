#include "support/messages.h"

#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char *cli_command_name = "";

size_t control_length(const char *text) {
    const unsigned char *c = (const unsigned char *)text;
    if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] <= 0x9f) /* U+0080 to U+009F */
        return 2;
    return c[0] < ' ' || c[0] == 0x7f;
}

char *make_plain(char *text) {
    for (char *c = text; *c; c++)
        memset(c, '?', control_length(c));
    return text;
}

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
