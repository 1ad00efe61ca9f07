/* Compiles a kernel's settings, and its harness, into shared objects in the cache. Functions that
 * fail have said why on stderr. */
#pragma once

#include "measure/isolate.h"
#include "tuner/description/sources.h"

enum { MAX_ENTRANTS = 40 };

/* A setting on its way through compiling, checking and timing. Once it fails it is passed over. */
typedef struct {
    setting_id setting;
    uint64_t key; /* of its object in the cache, or 0 while it has none */
    verdict verdict;
    bool sits_out; /* of what is asked next */
    double ns;     /* of a call, when it was last checked or raced */
} entrant;

static inline entrant entrant_for(setting_id setting) {
    return (entrant){.setting = setting, .verdict.passed = true};
}

typedef struct {
    const kernel_description *kernel;
    char *compiler;
    uint64_t key;   /* of the kernel's code and this compiler */
    uint64_t stamp; /* of its files */
    uint64_t harness_key;
    entrant by_default;
} builder;

/* Finds the compiler, and builds the harness and the default. Close it either way. */
isolation_end builder_open(builder *b, const kernel_description *kernel, double deadline);
void builder_close(builder *b);

/* Sets the keys of those that have none, or fails those that do not compile. */
isolation_end build_entrants(const builder *b, entrant *entrants, size_t count, double deadline);

/* Fails those that use a file which the kernel's hash does not cover. Such a variant would go on
 * serving after an edit to that file. */
isolation_end check_coverage(const builder *b, entrant *entrants, size_t count, double deadline);
