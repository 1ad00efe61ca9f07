#include "example.h"

static elt_status init(elt_host *host) {
    elt_status status = add_c32(host);
    if (status == ELT_OK)
        status = add_sigmoid(host);
    return status == ELT_OK ? add_rsqrt_rival(host) : status;
}

const elt_plugin elt_plugin_entry = {ELT_PLUGIN_VERSION, "example", init};
