#include "cli/options.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/api/start.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"

enum { MAX_OPTIONS = 32, FIRST_OPTION_CODE = 256, PLUGIN_CODE = 'p', HELP_CODE = 'h' };

static const char *given_names[MAX_OPTIONS]; /* NULL for an option that was not given */

const command *cli_command;
const char *cli_plugins[MAX_PLUGINS + 1];

static bool reject(const char *option, const char *wanted, const char *value) {
    cli_error("%s needs %s, not '%s'", option, wanted, value);
    return false;
}

bool parse_switch(const char *option, const char *value, void *target) {
    (void)option, (void)value;
    *(bool *)target = true;
    return true;
}

bool parse_text(const char *option, const char *value, void *target) {
    *(const char **)target = value;
    return *value || reject(option, "a value", value);
}

bool parse_count(const char *option, const char *value, void *target) {
    char *end;
    const long double count = strtold(value, &end); /* so that 1e7 works */
    if (*end || !(count >= 1 && count <= INT64_MAX) || count != floorl(count))
        return reject(option, "a whole number of 1 or more", value);
    *(size_t *)target = (size_t)count;
    return true;
}

bool parse_positive(const char *option, const char *value, void *target) {
    char *end;
    const double number = strtod(value, &end);
    if (*end || !(number > 0) || !isfinite(number))
        return reject(option, "a number above 0", value);
    *(double *)target = number;
    return true;
}

bool parse_tier(const char *option, const char *value, void *target) {
    return elt_tier_named(value, target) || reject(option, "accurate, fast or reproducible", value);
}

static bool parse_names(const char *option, const char *value,
                        elt_status (*find)(const char *, int32_t *), bool *chosen) {
    static const char separators[] = ", ";
    bool any = false;
    for (const char *at = value; *(at += strspn(at, separators)); any = true) {
        const size_t length = strcspn(at, separators);
        char name[ELT_MAX_NAME + 2];
        snprintf(name, sizeof name, "%.*s", (int)length, at);
        int32_t id;
        if (find(name, &id) != ELT_OK) {
            cli_error("%s: %s" UNKNOWN_NAME_HINT, option, elt_last_error());
            return false;
        }
        chosen[id] = true;
        at += length;
    }
    return any || reject(option, "a name", value);
}

bool parse_ops(const char *option, const char *value, void *target) {
    selection *s = target;
    s->some_ops = true;
    return parse_names(option, value, elt_find_op, s->ops);
}

bool parse_dtypes(const char *option, const char *value, void *target) {
    selection *s = target;
    s->some_dtypes = true;
    return parse_names(option, value, elt_find_dtype, s->dtypes);
}

static void print_option(const char *name, const char *value_name, const char *help) {
    const int width = printf("  --%s %s", name, value_name ? value_name : "");
    printf("%*s%s\n", width < 24 ? 24 - width : 1, "", help);
}

static void print_help(const cli_option *options) {
    printf("Usage: elemtune %s [OPTION...]%s%s\n\n%s\n", cli_command->name,
           *cli_command->operands ? " " : "", cli_command->operands, cli_command->summary);
    if (cli_command->details)
        printf("\n%s\n", cli_command->details);
    puts("\nOptions:");
    for (const cli_option *option = options; option->name; option++)
        print_option(option->name, option->value_name, option->help);
    print_option("plugin", "FILE", "load this plugin first; may be repeated");
    print_option("help", NULL, "show this help");
}

static void load_plugin(const char *path) {
    static size_t count;
    if (count == MAX_PLUGINS)
        exit(cli_error("--plugin can be given at most %d times", MAX_PLUGINS));
    if (elt_load_plugin(path) != ELT_OK)
        exit(cli_error("%s", elt_last_error()));
    cli_plugins[count++] = path;
}

static void restart_getopt(void) { optind = 0; }

/* The first pass: --help, --plugin and options that do not exist. */
static void parse_common(int argc, char **argv, const struct option *known,
                         const cli_option *options) {
    restart_getopt();
    for (int code; (code = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (code == HELP_CODE) {
            print_help(options);
            exit(EXIT_FINE);
        }
        if (code == ':')
            exit(cli_error("%s needs a value", argv[optind - 1]));
        if (code == '?' && optopt > 0 && optopt < FIRST_OPTION_CODE)
            exit(cli_error("unknown option '-%c'; see --help", optopt));
        if (code == '?')
            exit(cli_error("unknown option '%s'; see --help", argv[optind - 1]));
        if (code == PLUGIN_CODE)
            load_plugin(optarg);
    }
}

char **cli_parse(int argc, char **argv, const cli_option *options, int least, int most) {
    struct option known[MAX_OPTIONS + 3] = {{"plugin", required_argument, NULL, PLUGIN_CODE},
                                            {"help", no_argument, NULL, HELP_CODE}};
    for (int i = 0; i < MAX_OPTIONS && options[i].name; i++)
        known[i + 2] = (struct option){options[i].name,
                                       options[i].value_name ? required_argument : no_argument,
                                       NULL, FIRST_OPTION_CODE + i};
    parse_common(argc, argv, known, options);
    elt_start(); /* not elt_init: under ELEMTUNE_STRICT, tune must still be able to make a table */

    restart_getopt();
    for (int code; (code = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (code < FIRST_OPTION_CODE)
            continue;
        const cli_option *option = &options[code - FIRST_OPTION_CODE];
        given_names[code - FIRST_OPTION_CODE] = option->name;
        char flag[64];
        snprintf(flag, sizeof flag, "--%s", option->name);
        if (!option->parse(flag, optarg, option->target))
            exit(EXIT_USAGE);
    }
    if (argc - optind < least)
        exit(cli_error("expected %s; see --help", cli_command->operands));
    if (argc - optind > most)
        exit(cli_error("unexpected argument '%s'; see --help", argv[optind + most]));
    return argv + optind;
}

void cli_refuse_with(const char *option, const char *names) {
    SCOPED char *spaced = format_text(" %s ", names);
    for (size_t i = 0; i < MAX_OPTIONS; i++) {
        SCOPED char *word = format_text(" %s ", given_names[i] ? given_names[i] : "");
        if (strstr(spaced, word))
            exit(cli_error("--%s does not go with %s", given_names[i], option));
    }
}
