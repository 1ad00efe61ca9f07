#include "cli/measuring.h"

#include <math.h>
#include <stdlib.h>

#include "measure/machine/machine.h"

backend measure_backend(const measure_options *options) {
    const double most_mib = this_machine()->memory_bytes / 2 * 0x1p-20;
    if ((double)options->memory_mib > most_mib)
        exit(
            cli_error("--memory may be at most %.0f, half of what this process may use", most_mib));
    static backend (*const backends[ELT_DEVICE_COUNT])(size_t) = {cpu_backend, cuda_backend,
                                                                  offload_backend};
    return backends[chosen_device().kind](options->memory_mib << 20);
}

isolation_limits measure_limits(const measure_options *options, double start) {
    const double seconds = options->budget - fmin(0.3, options->budget / 20);
    return isolation_within_deadline(
        (isolation_limits){options->budget > 0 ? start + seconds * 1e9 : INFINITY,
                           options->patience > 0 ? options->patience : DEFAULT_PATIENCE});
}

isolation_limits kernel_limits(const measure_options *options, double start) {
    return (isolation_limits){measure_limits(options, start).deadline, options->patience};
}
