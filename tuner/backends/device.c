#include "tuner/backends/device.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "measure/isolate.h"
#include "runtime/api/start.h"
#include "runtime/registry/rules.h"
#include "runtime/table/table.h"
#include "tuner/backends/gpu_copies.h"

static device chosen;

device chosen_device(void) { return chosen; }

/* What follows the name: nothing, or a colon and a number. */
static bool read_index(const char *text, int32_t *index) {
    char *end = NULL;
    const long number =
        text[0] == ':' && text[1] >= '0' && text[1] <= '9' ? strtol(text + 1, &end, 10) : 0;
    *index = (int32_t)number;
    return !*text || (end && !*end && number < ELT_MAX_GPUS);
}

bool parse_device(const char *option, const char *value, void *target) {
    (void)target;
    if (strcasecmp(value, elt_device_name(ELT_DEVICE_CPU)) == 0) {
        chosen = (device){ELT_DEVICE_CPU, 0};
        return true;
    }
    for (chosen.kind = ELT_DEVICE_CUDA; (int)chosen.kind < ELT_DEVICE_COUNT; chosen.kind++) {
        const char *name = elt_device_name(chosen.kind);
        if (strncasecmp(value, name, strlen(name)) != 0 ||
            !read_index(value + strlen(name), &chosen.index))
            continue;
        isolation_keep_child(true); /* starting a GPU takes longer than measuring an entry */
        if (elt_load_cuda() == ELT_OK)
            return true;
        cli_error("%s", elt_last_error());
        return false;
    }
    cli_error("%s needs cpu, cuda, offload, or one of the last two with a GPU's number, such as "
              "cuda:1; not '%s'",
              option, value);
    return false;
}

bool runs_on_chosen_device(const elt_variant *v) { return elt_variant_runs_on(v, chosen.kind); }

void require_cuda(elt_status status, const elt_variant *culprit) {
    if (elt_cuda_checked(status) != ELT_OK)
        isolation_blame(culprit, culprit ? culprit->def.name : NULL, "%s", elt_last_error());
}

void enter_chosen_gpu(void) {
    static _Thread_local bool entered;
    if (entered || chosen.kind == ELT_DEVICE_CPU)
        return;
    elt_gpu_binding before;
    require_cuda(elt_cuda()->enter(chosen.index, &before), NULL);
    require_cuda(elt_cuda()->check_image(), NULL);
    entered = true;
}

static elt_status run_variant(void *state, const elt_variant *v, size_t n, const elt_arrays *x) {
    (void)state;
    if (v->def.isa == ELT_ISA_CUDA)
        enter_chosen_gpu();
    if (v->def.isa != ELT_ISA_CUDA || elt_variant_offloads(v))
        return elt_run_variant(v, n, x);
    run_on_copies(v, chosen.index, n, x);
    return ELT_OK;
}

const variant_runner run_on_chosen_device = {run_variant, NULL, .keeps_places = true};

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
