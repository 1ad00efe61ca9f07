#include "runtime/registry/definitions.h"

#include <string.h>

#include "elemtune/domain.h"
#include "runtime/base/error.h"
#include "runtime/base/strided.h"
#include "runtime/registry/rules.h"

enum { KNOWN_TRAITS = 2 * ELT_TRAIT_CHANGES_DTYPE - 1, KNOWN_FLAGS = 2 * ELT_VARIANT_LOOKS_UP - 1 };

void elt_complete_op_def(elt_op_def *def) {
    if (def->outputs == 0)
        def->outputs = 1;
    for (elt_input_def *in = def->in; in < def->in + ELT_MAX_INPUTS; in++)
        if (in->low == 0 && in->high == 0)
            *in = (elt_input_def){in->dtype, def->typical_low, def->typical_high};
}

/* Names end up in tables, file names and reports, so they are kept plain. */
static bool is_name(const char *name) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    const size_t length = name ? strspn(name, allowed) : 0;
    return length > 0 && length <= ELT_MAX_NAME && name[length] == '\0';
}

#define NAME_RULE "1 to 63 letters, digits, '_' or '-'"

/* Each of these gives what is wrong with a definition, or NULL. */

static const char *dtype_fault(const elt_dtype_def *def) {
    if (def->kind != ELT_KIND_REAL && def->kind != ELT_KIND_COMPLEX)
        return "kind must be real or complex";
    if (def->bytes > ELT_MAX_ELEMENT_BYTES || __builtin_popcount(def->bytes) != 1)
        return "bytes must be 1, 2, 4, 8 or 16";
    if (def->alignment > def->bytes || __builtin_popcount(def->alignment) != 1)
        return "alignment must be a power of two, and at most bytes";
    const elt_dtype_def *compute = elt_dtype_info(def->compute);
    if (!compute || !elt_is_native(compute) || compute->kind != def->kind)
        return "compute must be f32 or f64 for a real dtype, and c64 or c128 for a complex one";
    if (def->precision < 1 || def->precision > compute->precision ||
        def->min_exponent < compute->min_exponent || def->min_exponent > 0 ||
        !(def->max_finite > 0 && def->max_finite <= compute->max_finite))
        return "precision, min_exponent and max_finite must lie within the compute dtype's";
    const elt_dtype_def *part = elt_staged_dtype_info(def->part);
    if (def->kind == ELT_KIND_COMPLEX &&
        (!part || part->kind != ELT_KIND_REAL || 2 * part->bytes != def->bytes))
        return "part must be a real dtype of half the size";
    return def->widen && def->narrow ? NULL : "widen and narrow are both needed";
}

static const char *operands_fault(const elt_op_def *def) {
    if (def->inputs < 1 || def->inputs > ELT_MAX_INPUTS || def->outputs > ELT_MAX_OUTPUTS)
        return "inputs must be 1 to 3, and outputs 1 or 2";
    bool has_dtype = false;
    for (const elt_input_def *in = def->in; in < def->in + def->inputs; in++) {
        if (in->dtype != ELT_AS_CALL && in->dtype != ELT_AS_BOOL)
            return "an input's dtype must be ELT_AS_CALL or ELT_AS_BOOL";
        if (!(in->low < in->high))
            return "typical_low must be below typical_high, and an input's low below its high";
        has_dtype |= in->dtype == ELT_AS_CALL;
    }
    for (uint32_t i = 0; i < def->outputs; i++)
        if ((unsigned)def->out[i] > ELT_AS_COMPLEX)
            return "an output's dtype is not one of elt_dtype_rule";
    return has_dtype ? NULL : "at least one input must be ELT_AS_CALL";
}

static const char *params_fault(const elt_op_def *def) {
    const uint32_t count = elt_param_count(def);
    for (uint32_t i = 0; i < count; i++)
        if (!is_name(def->param_names[i]))
            return "each of param_names must be " NAME_RULE;
    const size_t *size = def->default_params;
    if (count > 0 && (!size || *size != offsetof(elt_params, values) + count * sizeof(double)))
        return "default_params must hold their own size, and a double for each of param_names";
    return (unsigned)def->param_rounding > ELT_ROUND_TO_DTYPE
               ? "param_rounding is not one of elt_rounding"
               : NULL;
}

static const char *op_fault(const elt_op_def *def) {
    const elt_bounds *ulp = &def->max_ulp;
    const char *fault = operands_fault(def);
    if (fault || (fault = params_fault(def)))
        return fault;
    if (def->traits & ~(uint32_t)(KNOWN_TRAITS | ELT_TRAIT_HAS_DOMAIN))
        return "traits has bits that this library does not know, or keeps for its reductions";
    if (!(ulp->narrow >= 0.5 && ulp->real >= 0.5) ||
        (!(def->traits & ELT_TRAIT_REAL_ONLY) && !(ulp->c64 >= 0.5 && ulp->c128 >= 0.5)))
        return "each bound of max_ulp must be at least 0.5";
    if (def->outputs == 2 && !def->second_reference)
        return "second_reference is needed, to check the second output against";
    return def->reference ? NULL : "reference is needed, to check its variants against";
}

static const char *variant_fault(const elt_variant_def *def) {
    const elt_op_def *op = elt_staged_op_info(def->op);
    const elt_dtype_def *dtype = elt_staged_dtype_info(def->dtype);
    if (!op || !dtype)
        return op ? "its dtype is not registered" : "its op is not registered";
    if (op->traits & ELT_TRAIT_ON_ROWS)
        return "its op is a reduction, which takes no variants from plugins";
    if (dtype->kind == ELT_KIND_COMPLEX && op->traits & ELT_TRAIT_REAL_ONLY)
        return "its op is for real dtypes only";
    if (!elt_is_float(dtype) && !(op->traits & ELT_TRAIT_KEEPS_INTEGERS))
        return "its op promotes integers, so it would never be called";
    if (!is_name(def->algorithm))
        return "algorithm must be " NAME_RULE;
    if ((unsigned)def->isa > ELT_ISA_CUDA)
        return "isa is not one of elt_isa";
    if (def->flags > KNOWN_FLAGS)
        return "flags has bits that this library does not know";
    return def->kernel ? NULL : "kernel is needed";
}

static elt_status check(const char *kind, const char *name, const char *fault) {
    if (!is_name(name))
        return elt_fail(ELT_ERROR_PLUGIN, "a %s's name must be " NAME_RULE ", not '%.80s'", kind,
                        name ? name : "");
    return fault ? elt_fail(ELT_ERROR_PLUGIN, "%s '%s': %s", kind, name, fault) : ELT_OK;
}

elt_status elt_check_name(const char *kind, const char *name) { return check(kind, name, NULL); }

elt_status elt_check_dtype_def(const elt_dtype_def *def) {
    return check("dtype", def->name, dtype_fault(def));
}

elt_status elt_check_op_def(const elt_op_def *def) { return check("op", def->name, op_fault(def)); }

elt_status elt_check_variant_def(const elt_variant_def *def) {
    return check("variant", def->name, variant_fault(def));
}
