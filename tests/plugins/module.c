/* Replaces every c64 kernel with one that only marks its output. */
#include <string.h>

#include "elemtune/plugin.h"

static elt_status mark(size_t n, const void *a, const void *b, void *out, const void *params,
                       const elt_context *context) {
    (void)n, (void)a, (void)b, (void)params, (void)context;
    memcpy(out, "mark", sizeof "mark");
    return ELT_OK;
}

static elt_status init(elt_host *host) {
#define ROW(ID, name, form, traits, ...) {ELT_OP_##ID, ELT_TRAIT_##traits},
    static const struct {
        elt_op id;
        uint32_t traits;
    } ops[] = {ELT_OPS(ROW)};
    elt_variant_def def = {.size = sizeof def,
                           .dtype = ELT_C64,
                           .name = "scalar-marking",
                           .algorithm = "marking",
                           .flags = ELT_VARIANT_REPLACES,
                           .kernel = mark};
    elt_status status = ELT_OK;
    for (size_t i = 0; i < sizeof ops / sizeof *ops && status == ELT_OK; i++) {
        def.op = ops[i].id;
        if (!(ops[i].traits & (ELT_TRAIT_REAL_ONLY | ELT_TRAIT_BOOL_ONLY)))
            status = host->add_variant(host, &def);
    }
#ifdef DUPLICATE_NAME
    def.op = ELT_OP_SIN;
    status = host->add_variant(host, &def);
#endif
    return status;
}

#if defined(NO_ENTRY)
ELT_API const elt_plugin misnamed_entry = {ELT_PLUGIN_VERSION, "marking", init};
#elif defined(WRONG_VERSION)
const elt_plugin elt_plugin_entry = {ELT_PLUGIN_VERSION - 1, "marking", init};
#else
const elt_plugin elt_plugin_entry = {ELT_PLUGIN_VERSION, "marking", init};
#endif
