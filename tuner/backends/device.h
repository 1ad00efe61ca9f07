/* The device that --device names. A command works on one, the CPU unless it is told otherwise. */
#pragma once

#include "runtime/gpu/gpu.h"
#include "support/messages.h"
#include "verify/verify.h"

typedef struct {
    elt_device kind;
    int32_t index;
} device;

device chosen_device(void);

/* Also loads the CUDA module, so that its variants are in the registry. */
bool parse_device(const char *option, const char *value, void *target);

#define DEVICE_OPTION \
    { "device", "DEVICE", "cpu (the default), cuda[:N] or offload[:N]", parse_device, NULL }

bool runs_on_chosen_device(const elt_variant *v);

/* Unless the CUDA module's call succeeded, fails the measuring process. `culprit` may be NULL. */
void require_cuda(elt_status status, const elt_variant *culprit);

/* Makes the chosen GPU, if any, this thread's current one. After that, a forked child cannot use
 * CUDA. It comes before any kernel is watched, and fails by isolation_fail with none blamed. */
void enter_chosen_gpu(void);

/* Runs any variant of the chosen device on host arrays. */
extern const variant_runner run_on_chosen_device;

/* Asks in a child process, so that later children can still start CUDA. Exits, saying why, if the
 * GPU cannot be used. */
const elt_gpu *chosen_gpu(void);

/* Its name in tables. */
const char *chosen_target_name(void);
