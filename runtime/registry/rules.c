#include "runtime/registry/rules.h"

#include <math.h>
#include <string.h>

#include "runtime/base/names.h"
#include "runtime/base/settings.h"

static const double correctly_rounded = 0.5, fast_tier_ulp = 4;

double elt_max_ulp(elt_op op, elt_dtype dtype, elt_tier tier) {
    const elt_bounds *ulp = &elt_op_info(op)->max_ulp;
    const elt_dtype_def *input = elt_dtype_info(dtype);
    if (input->kind == ELT_KIND_COMPLEX ||
        (elt_is_reduction(op) && input->precision >= FLT_MANT_DIG))
        return input->precision <= FLT_MANT_DIG ? ulp->c64 : ulp->c128;
    if (ulp->real == correctly_rounded)
        return correctly_rounded;
    if (input->precision < FLT_MANT_DIG) /* an inherited op rounds twice */
        return elt_is_builtin_dtype(dtype) ? ulp->narrow : fmax(ulp->narrow, 1);
    return tier == ELT_TIER_FAST ? fmax(ulp->real, fast_tier_ulp) : ulp->real;
}

/* All correctly rounded results agree, whatever the algorithm or the machine. */
static bool rounds_correctly(const elt_variant *v) {
    return elt_max_ulp(v->def.op, v->def.dtype, ELT_TIER_ACCURATE) == correctly_rounded &&
           !(v->def.flags & ELT_VARIANT_FAST);
}

bool elt_same_bits(const elt_variant *a, const elt_variant *b) {
    return (a->plugin == b->plugin && strcmp(a->def.algorithm, b->def.algorithm) == 0) ||
           (rounds_correctly(a) && rounds_correctly(b));
}

bool elt_variant_runs_here(const elt_variant *v) {
    return elt_isa_includes(elt_get_settings()->widest_isa, v->def.isa);
}

bool elt_variant_runs_on(const elt_variant *v, elt_device device) {
    if (v->def.isa == ELT_ISA_CUDA)
        return device == (elt_variant_offloads(v) ? ELT_DEVICE_OFFLOAD : ELT_DEVICE_CUDA);
    return device != ELT_DEVICE_CUDA && elt_variant_runs_here(v) &&
           (device == ELT_DEVICE_CPU || elt_variant_serves(v, ELT_TIER_REPRODUCIBLE));
}

static bool meets(const elt_variant *v, elt_tier tier) {
    if (v->def.flags & ELT_VARIANT_FAST)
        return tier == ELT_TIER_FAST;
    return tier != ELT_TIER_REPRODUCIBLE || v->def.flags & ELT_VARIANT_PORTABLE ||
           rounds_correctly(v);
}

/* A replacement counts only where it can take over. */
static bool replaces(const elt_variant *later, const elt_variant *v, elt_tier tier) {
    return later->def.flags & ELT_VARIANT_REPLACES && later->plugin > v->plugin &&
           (v->def.isa == ELT_ISA_CUDA ? later->def.isa == ELT_ISA_CUDA
                                       : elt_variant_runs_here(later)) &&
           meets(later, tier);
}

bool elt_variant_serves(const elt_variant *v, elt_tier tier) {
    /* The CUDA module may have loaded after the plugin that replaces its variants. */
    const elt_variant *first =
        v->def.isa == ELT_ISA_CUDA ? elt_first_variant(v->def.op, v->def.dtype) : v->next;
    for (const elt_variant *later = first; later; later = later->next)
        if (replaces(later, v, tier))
            return false;
    return meets(v, tier);
}

static const char *const tier_names[ELT_TIER_COUNT] = {"accurate", "fast", "reproducible"};

const char *elt_tier_name(elt_tier tier) { return tier_names[tier]; }

bool elt_tier_named(const char *name, elt_tier *tier) {
    for (int i = 0; i < ELT_TIER_COUNT; i++) {
        if (elt_same_name(name, tier_names[i])) {
            *tier = (elt_tier)i;
            return true;
        }
    }
    return false;
}

const char *elt_device_name(elt_device device) {
    static const char *const names[ELT_DEVICE_COUNT] = {"cpu", "cuda", "offload"};
    return names[device];
}
