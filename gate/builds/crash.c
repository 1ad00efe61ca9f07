#include "gate/builds/crash.h"

#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/messages.h"

static char context[PATH_MAX + 256];

static void say(const char *text) { (void)!write(STDERR_FILENO, text, strlen(text)); }

static void on_crash(int signal_number) {
    (void)signal_number;
    say("elemtune compare: crashed while ");
    say(context);
    say("\n");
    _exit(EXIT_USAGE);
}

void crash_context(const char *format, ...) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    for (size_t i = 0; !*context && i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = on_crash}, NULL);
    va_list args;
    va_start(args, format);
    vsnprintf(context, sizeof context, format, args);
    va_end(args);
}
