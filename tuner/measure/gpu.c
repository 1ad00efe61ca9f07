#include "tuner/measure/gpu.h"

#include <stdlib.h>

#include "measure/isolate.h"
#include "runtime/table/table.h"
#include "tuner/measure/device.h"

static void describe(void *gpu) {
    require_cuda(elt_cuda()->describe(chosen_device().index, gpu), NULL);
    enter_chosen_gpu(); /* so that a GPU that cannot run our kernels stops the command at once */
}

const elt_gpu *chosen_gpu(void) {
    static elt_gpu gpu;
    isolation_failure failure;
    if (!*gpu.model && isolate(describe, &gpu, sizeof gpu, NO_LIMITS, &failure) != ISOLATION_DONE)
        exit(cli_error("%s", failure.reason));
    return &gpu;
}

const char *chosen_target_name(void) {
    static char name[ELT_TARGET_NAME_SIZE];
    elt_target_name(chosen_device().kind, chosen_gpu()->model, name);
    return name;
}
