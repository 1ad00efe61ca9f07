/* Tests of every variant, which find them in the registry.
 *
 *     test_kernels [GROUP|all [OPS|all [DTYPES]]]        such as: test_kernels loops sin,cos f32
 *
 * With ELEMTUNE_PLUGINS set, the plugins' variants are tested instead of the built-in ones. */
#include <stdio.h>
#include <string.h>

#include "cli/options.h"
#include "runtime/registry/rules.h"
#include "tests/kernels/support.h"

#define GROUPS(X) \
    X(accuracy)   \
    X(coverage) X(faults) X(gradients) X(independence) X(loops) X(special_values) X(ties)

#define DECLARE(name) int name##_tests(void);
GROUPS(DECLARE)

#define LIST(name) {#name, name##_tests},
static const struct {
    const char *name;
    int (*run)(void);
} groups[] = {GROUPS(LIST)};

static selection chosen_cells;

/* The reductions have tests of their own. */
bool is_chosen(elt_op op, elt_dtype dtype) {
    return !elt_is_reduction(op) && (!chosen_cells.some_ops || chosen_cells.ops[op]) &&
           (!chosen_cells.some_dtypes || chosen_cells.dtypes[dtype]);
}

int main(int argc, char **argv) {
    const char *group = argc > 1 ? argv[1] : "all", *ops = argc > 2 ? argv[2] : "all";
    if (elt_init() != ELT_OK)
        return cli_error("%s", elt_last_error());
    if ((strcmp(ops, "all") != 0 && !parse_ops("OPS", ops, &chosen_cells)) ||
        (argc > 3 && !parse_dtypes("DTYPES", argv[3], &chosen_cells)))
        return EXIT_USAGE;

    int ran = 0, failed = 0;
    for (size_t g = 0; g < COUNT_OF(groups); g++) {
        if (strcmp(group, "all") == 0 || strcmp(group, groups[g].name) == 0) {
            failed += groups[g].run();
            ran++;
        }
    }
    if (ran == 0)
        return cli_error("there is no group of tests named '%s'", group);
    return failed ? EXIT_FINDING : EXIT_FINE;
}
