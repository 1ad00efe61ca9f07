/* A plugin for the tuner's tests. It adds the ops `first` and `second`, which both double a float,
 * each with the variant scalar-slow. RIVALS lists more for them, such as "first:quick second:hang".
 * A rival for the built-in sin can be had too. CROWD=N gives `first` N more, of which only the
 * variant crowd-CROWD_WINNER is quick. */
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "elemtune/plugin.h"

enum { LONG = 50000 }; /* more than the verifier passes in one call */

#define KERNEL(name)                                                                              \
    static elt_status name(size_t n, const void *a, const void *b, void *out, const void *params, \
                           const elt_context *context)
#define ARGUMENTS n, a, b, out, params, context

KERNEL(quick) {
    (void)b, (void)params, (void)context;
    for (size_t i = 0; i < n; i++)
        ((float *)out)[i] = 2 * ((const float *)a)[i];
    return ELT_OK;
}

/* Too slow for any noise to make it win. */
KERNEL(slow) {
    for (volatile size_t i = 0; i < 30 * n + 300; i++)
        continue;
    return quick(ARGUMENTS);
}

KERNEL(wrong) {
    (void)b, (void)params, (void)context;
    memmove(out, a, n * sizeof(float));
    return ELT_OK;
}

KERNEL(lazy) { return n < LONG ? quick(ARGUMENTS) : ELT_OK; }
KERNEL(error) { return n < LONG ? quick(ARGUMENTS) : ELT_ERROR_MEMORY; }

KERNEL(crash) {
    raise(SIGILL);
    return quick(ARGUMENTS);
}

KERNEL(late_crash) { return n < LONG ? quick(ARGUMENTS) : crash(ARGUMENTS); }

/* Leaves a file, so that a test can tell that the tuner has got this far. */
KERNEL(hang) {
    FILE *sign = fopen("hanging", "w");
    while (sign)
        pause();
    return quick(ARGUMENTS);
}

/* Wrong only in a process that something else has spoilt. */
KERNEL(frail) {
    static int spoilt = -1;
    if (spoilt < 0)
        spoilt = getenv("SPOILT") != NULL;
    return spoilt ? wrong(ARGUMENTS) : quick(ARGUMENTS);
}

KERNEL(spin) {
    for (volatile int forever = 1; forever;)
        continue;
    return quick(ARGUMENTS);
}

KERNEL(quit) {
    _exit(EXIT_SUCCESS);
    return quick(ARGUMENTS);
}

/* Crashes only when two threads are in it at once. */
KERNEL(shy) {
    static atomic_int inside;
    if (inside++ > 0)
        raise(SIGSEGV);
    usleep(1000);
    inside--;
    return quick(ARGUMENTS);
}

/* Stops its process once, as if from outside, and leaves the process's id in a file. */
KERNEL(nap) {
    FILE *sign = access("napping", F_OK) == 0 ? NULL : fopen("napping", "w");
    if (sign) {
        fprintf(sign, "%d\n", getpid());
        fclose(sign);
        raise(SIGSTOP);
    }
    return quick(ARGUMENTS);
}

static elt_wide twice(const elt_wide *inputs, int is_complex, const void *params) {
    (void)is_complex, (void)params;
    return (elt_wide){2 * inputs->re, 0};
}

static elt_status add_variants(elt_host *host, elt_op op, const char *op_name) {
    static const struct {
        const char *word, *name;
        elt_kernel kernel;
        uint32_t revision;
    } rivals[] = {{"quick", "scalar-quick", quick, 1},    {"revised", "scalar-quick", quick, 2},
                  {"wrong", "scalar-wrong", wrong, 1},    {"lazy", "scalar-lazy", lazy, 1},
                  {"error", "scalar-error", error, 1},    {"crash", "scalar-crash", crash, 1},
                  {"late", "scalar-late", late_crash, 1}, {"hang", "scalar-hang", hang, 1},
                  {"spin", "scalar-spin", spin, 1},       {"exit", "scalar-exit", quit, 1},
                  {"shy", "scalar-shy", shy, 1},          {"nap", "scalar-nap", nap, 1},
                  {"frail", "scalar-frail", frail, 1}};
    const char *wanted = getenv("RIVALS");
    elt_status status = ELT_OK;
    for (size_t i = 0; wanted && !status && i < sizeof rivals / sizeof *rivals; i++) {
        char word[32];
        snprintf(word, sizeof word, "%s:%s", op_name, rivals[i].word);
        if (strstr(wanted, word))
            status = host->add_variant(
                host, &(elt_variant_def){sizeof(elt_variant_def), op, ELT_F32, rivals[i].name,
                                         "double", ELT_ISA_SCALAR, ELT_VARIANT_RIVAL,
                                         rivals[i].kernel, 0, rivals[i].revision});
    }
    return status;
}

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

static elt_status add_crowd(elt_host *host, elt_op op) {
    static char names[2000][16];
    elt_status status = ELT_OK;
    for (int i = 1; !status && i <= number_in("CROWD") && i < 2000; i++) {
        snprintf(names[i], sizeof names[i], "crowd-%d", i);
        status = host->add_variant(
            host, &(elt_variant_def){sizeof(elt_variant_def), op, ELT_F32, names[i], "double",
                                     ELT_ISA_SCALAR, ELT_VARIANT_RIVAL,
                                     i == number_in("CROWD_WINNER") ? quick : slow, 0, 1});
    }
    return status;
}

static elt_status add_op(elt_host *host, const char *name) {
    const elt_op_def def = {.size = sizeof def,
                            .name = name,
                            .inputs = 1,
                            .traits = ELT_TRAIT_REAL_ONLY,
                            .max_ulp = {1, 1, 1, 1},
                            .typical_low = -1,
                            .typical_high = 1,
                            .reference = twice};
    elt_variant_def usual = {.size = sizeof usual,
                             .dtype = ELT_F32,
                             .name = "scalar-slow",
                             .algorithm = "double",
                             .kernel = slow,
                             .revision = 1};
    elt_status status = host->add_op(host, &def, &usual.op);
    status = status ? status : host->add_variant(host, &usual);
    if (!status && strcmp(name, "first") == 0)
        status = add_crowd(host, usual.op);
    return status ? status : add_variants(host, usual.op, name);
}

static elt_status init(elt_host *host) {
    elt_status status = add_op(host, "first");
    status = status ? status : add_op(host, "second");
    return status ? status : add_variants(host, ELT_OP_SIN, "sin");
}

const elt_plugin elt_plugin_entry = {ELT_PLUGIN_VERSION, "rivals", init};
