/* Checks and times settings of a user's kernel, in a measuring process that keeps each shape's
 * arrays. An entrant that is wrong, crashes or hangs gets that verdict, and the others go on.
 *
 * A call has failed only if the harness or the reference has, and then `failure` says why. */
#pragma once

#include "runtime/table/table.h"
#include "support/messages.h"
#include "tuner/testbed/array.h"
#include "tuner/testbed/build.h"

enum { MAX_SAMPLES = 1000 };

typedef struct {
    builder builder;
    const kernel_description *kernel;
    char device[ELT_TARGET_NAME_SIZE]; /* as in tables */
    isolation_limits limits;
    bool has_own_patience;
    bool is_kernels_fault; /* the failure is, rather than the harness's */
    char failure[FAILURE_TEXT_SIZE + 200];
} testbed;

/* The name that tables have for the kernel's device. Exits, saying why, if there is no such GPU. */
const char *kernel_device(const kernel_description *kernel);

/* Builds the default and the harness. With a patience of 0, it is chosen from the default's times.
 * Unless it gives EXIT_FINE it has said why. Close it either way. */
exit_code testbed_open(testbed *t, const kernel_description *kernel, isolation_limits limits);
void testbed_close(testbed *t);

/* What a shape costs, from checking the default on it. */
typedef struct {
    double call_ns, setup_ns;
} shape_cost;

/* Checks the default, without which nothing else can be. It too has said why, unless all is well.
 */
exit_code testbed_try_default(testbed *t, const shape_list *shapes, shape_cost *costs);

/* One call of each, whose time goes into `ns`. */
isolation_end testbed_check(testbed *t, const elt_shape *shape, placement where, entrant *entrants,
                            size_t count);

/* Checks in every placement, the one that is timed last. */
isolation_end testbed_check_thoroughly(testbed *t, const elt_shape *shape, entrant *entrants,
                                       size_t count);

/* Checks at awkward shapes near this one. Those that cannot be judged there fail too. */
isolation_end testbed_check_awkward(testbed *t, const elt_shape *shape, entrant *entrants,
                                    size_t count);

/* As `race`, into each one's `ns`. */
isolation_end testbed_race(testbed *t, const elt_shape *shape, double effort, entrant *entrants,
                           size_t count);

/* Interleaved samples: that of entrant e in round r goes to ns[e * rounds + r]. */
isolation_end testbed_sample(testbed *t, const elt_shape *shape, size_t rounds, entrant *entrants,
                             size_t count, double *ns);

/* The exit code for a call that was not done, after saying why. */
exit_code testbed_give_up(const testbed *t, isolation_end end);
