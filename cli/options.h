/* What the subcommands share: option parsing and help. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "cells/selection.h"
#include "support/messages.h"

/* Each file of cli/commands defines one, named FILE_command. */
typedef struct {
    const char *name;
    const char *operands; /* for the usage line, such as "OP DTYPE N"; may be "" */
    const char *summary;  /* one line */
    const char *details;  /* more for --help, or NULL */
    exit_code (*run)(int argc, char **argv);
} command;

typedef struct {
    const char *name;       /* without the dashes */
    const char *value_name; /* NULL for a switch */
    const char *help;
    /* Stores the value in `target`, or explains with cli_error and returns false. */
    bool (*parse)(const char *option, const char *value, void *target);
    void *target;
} cli_option;

bool parse_switch(const char *option, const char *value, void *target);   /* bool */
bool parse_text(const char *option, const char *value, void *target);     /* const char * */
bool parse_count(const char *option, const char *value, void *target);    /* size_t, 1 or more */
bool parse_positive(const char *option, const char *value, void *target); /* double */
bool parse_tier(const char *option, const char *value, void *target);     /* elt_tier */
bool parse_ops(const char *option, const char *value, void *target);      /* selection */
bool parse_dtypes(const char *option, const char *value, void *target);   /* selection */

#define SELECTION_OPTIONS(s)                                 \
    {"op", "A,B", "only these ops", parse_ops, s}, {         \
        "dtype", "A,B", "only these dtypes", parse_dtypes, s \
    }

/* Parses `options`, which end with an empty one, and --plugin and --help. Plugins load first, so
 * other options may name what they add. Returns the operands, ended by NULL. Exits on --help, on
 * bad usage, and if there are fewer operands than `least` or more than `most`. */
char **cli_parse(int argc, char **argv, const cli_option *options, int least, int most);

/* After that, exits if any of these options was given. Their names have spaces between them. */
void cli_refuse_with(const char *option, const char *names);

/* Follows the error for an op or a dtype that is not registered. */
#define UNKNOWN_NAME_HINT "; if a plugin adds it, give --plugin FILE, or else see 'elemtune list'"

/* The path of each --plugin that cli_parse loaded, ended by NULL. */
enum { MAX_PLUGINS = 64 };
extern const char *cli_plugins[MAX_PLUGINS + 1];

/* The command being run. */
extern const command *cli_command;
