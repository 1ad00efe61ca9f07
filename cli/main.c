#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "cli/options.h"

#define X(name) extern const command name##_command;
#include "commands.inc"
#undef X

static const command *const commands[] = {
#define X(name) &name##_command,
#include "commands.inc"
#undef X
    NULL};

static void print_usage(FILE *to) {
    fputs("Usage: elemtune COMMAND [OPTION...]\n\n"
          "Checks, measures and tunes elementwise math kernels on this machine.\n\nCommands:\n",
          to);
    for (const command *const *c = commands; *c; c++)
        fprintf(to, "  %-9s %s\n", (*c)->name, (*c)->summary);
    fputs("\nEach command has its own --help. Exit codes: 0 fine; 1 a finding; 2 bad usage or\n"
          "input, or a failed write; 3 inconclusive.\n",
          to);
}

static exit_code run(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_usage(stdout);
        return EXIT_FINE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("elemtune %d.%d.%d\n", ELT_VERSION_MAJOR, ELT_VERSION_MINOR, ELT_VERSION_PATCH);
        return EXIT_FINE;
    }
    for (const command *const *c = commands; *c; c++) {
        if (strcmp(argv[1], (*c)->name) == 0) {
            cli_command = *c;
            cli_command_name = cli_command->name;
            return cli_command->run(argc - 1, argv + 1);
        }
    }
    return cli_error("unknown command '%s'; see 'elemtune --help'", argv[1]);
}

static void carry_on(int signal_number) { (void)signal_number; }

int main(int argc, char **argv) {
    /* A reader that leaves, as `head` does, must cost neither the files that a command writes nor
     * its exit code. A handler, unlike SIG_IGN, does not pass to the programs that we start. */
    signal(SIGPIPE, carry_on);
    const exit_code code = run(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return code;
    const int cause = errno;
    if (cli_reader_left())
        return code;
    return cli_error("cannot write to standard output: %s", strerror(cause));
}
