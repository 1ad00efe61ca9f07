/* What the commands do with --kernel. Each takes the path of a description. Where there is a table,
 * NULL stands for those in use. */
#pragma once

#include "cli/measuring.h"
#include "runtime/table/layers.h"

#define KERNEL_OPTION(path) \
    { "kernel", "FILE", "work on a kernel of your own, from its description", parse_text, path }

exit_code explain_kernel(const char *path, const char *shape, bool as_json);

/* `variant` may be NULL, and `trials` 0. */
exit_code verify_kernel(const char *path, const char *table, const char *variant, size_t trials,
                        double patience, bool as_json);

/* `sizes` are those of one shape or more, one after another. `output` may be NULL. */
exit_code bench_kernel(const char *path, const size_t *sizes, size_t size_count, size_t repetitions,
                       bool as_json, const char *output);

exit_code audit_kernel(const char *path, const char *table, size_t random_shapes, uint64_t seed,
                       isolation_limits limits);

/* The page, to release with free; or NULL, after saying why. */
char *report_kernel(const char *path, const elt_layers *tables);
