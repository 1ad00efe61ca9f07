/* The runtime's loader, and then real calls: no table may lead them to a kernel that cannot run
 * here or is of the wrong tier. An input that starts with '[' is the entries of a table for this
 * machine, which spares the fuzzer from guessing the fingerprint. */
#include <math.h>
#include <string.h>

#include "runtime/base/settings.h"
#include "support/memory.h"
#include "tests/fuzz/fuzz.h"

static elt_status forbidden(size_t n, const void *a, const void *b, void *out, const void *params,
                            const elt_context *context) {
    (void)n, (void)a, (void)b, (void)out, (void)params, (void)context;
    abort();
}

static elt_status add_traps(elt_host *host) {
    const elt_isa foreign =
        elt_get_settings()->widest_isa == ELT_ISA_NEON ? ELT_ISA_AVX2 : ELT_ISA_NEON;
    const elt_variant_def traps[] = {{.name = "foreign", .isa = foreign},
                                     {.name = "device", .isa = ELT_ISA_CUDA},
                                     {.name = "fast", .flags = ELT_VARIANT_FAST}};
    elt_status status = ELT_OK;
    for (size_t i = 0; !status && i < sizeof traps / sizeof *traps; i++)
        status = host->add_variant(host, &(elt_variant_def){sizeof *traps, ELT_OP_EXP2, ELT_F32,
                                                            traps[i].name, "trap", traps[i].isa,
                                                            traps[i].flags, .kernel = forbidden});
    return status;
}

static void make_calls(void) {
    enum { LONGEST = 4200 }; /* enough to be split among threads */
    static float x[LONGEST], y[LONGEST];
    for (size_t n = 1; n <= LONGEST; n = 64 * n + 1) {
        x[n - 1] = 3;
        y[n - 1] = NAN;
        require(elt_exp2_f32(n, x, y) == ELT_OK && y[n - 1] == 8);
        elt_call call = ELT_CALL_INIT;
        call.op = ELT_OP_EXP2;
        call.n = n;
        call.tier = ELT_TIER_REPRODUCIBLE;
        call.in[0].dtype = call.out.dtype = ELT_F32;
        elt_explanation explanation = {.size = sizeof explanation};
        require(elt_explain(&call, &explanation) != ELT_OK || explanation.threads <= 2);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const elt_plugin traps = {ELT_PLUGIN_VERSION, "traps", add_traps};
    static bool ready;
    require(ready || (elt_register_plugin(&traps) == ELT_OK && elt_set_threads(2) == ELT_OK));
    ready = true;

    const elt_fingerprint *f = &elt_get_settings()->fingerprint;
    char *whole =
        size == 0 || *data != '['
            ? NULL
            : format_text("{\"format\":\"elemtune-table\",\"version\":1,\"fingerprint\":{"
                          "\"arch\":\"%s\",\"cpu\":\"%s\",\"name\":\"%s\",\"isa\":\"%s\"},"
                          "\"entries\":%.*s}",
                          f->arch, f->cpu, f->name, f->isa, (int)size, data);
    if ((whole ? elt_load_table_memory(whole, strlen(whole)) : elt_load_table_memory(data, size)) ==
        ELT_OK)
        make_calls();
    free(whole);
    return 0;
}
