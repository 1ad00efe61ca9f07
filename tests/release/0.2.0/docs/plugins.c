#include <elemtune/plugin.h>
#include <math.h>

static elt_status rsqrt_by_doubles(size_t n, const void *a, const void *b, void *out,
                                   const void *params, const elt_context *context) {
    for (size_t i = 0; i < n; i++)
        ((float *)out)[i] = (float)(1 / sqrt(((const float *)a)[i]));
    return ELT_OK;
}

static elt_status init(elt_host *host) {
    const elt_variant_def def = {.size = sizeof def,
                                 .op = ELT_OP_RSQRT,
                                 .dtype = ELT_F32,
                                 .name = "scalar-doubles",
                                 .algorithm = "doubles",
                                 .isa = ELT_ISA_SCALAR,
                                 .kernel = rsqrt_by_doubles};
    return host->add_variant(host, &def);
}

const elt_plugin elt_plugin_entry = {ELT_PLUGIN_VERSION, "mine", init};
