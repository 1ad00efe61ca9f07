#include "runtime/arrays/dlpack_types.h"

#include "runtime/registry/rules.h"

enum { CODE_BOOL = 6 }; /* from a later release of DLPack than the oldest that we build with */

static bool is_ieee(elt_dtype dtype) {
    return dtype == ELT_F16 || dtype == ELT_F32 || dtype == ELT_F64;
}

/* Of a plugin's dtypes, DLPack knows only the complex ones whose parts are IEEE floats. */
DLDataType elt_dlpack_type(elt_dtype dtype) {
    static const uint8_t codes[] = {[ELT_KIND_REAL] = kDLFloat,
                                    [ELT_KIND_COMPLEX] = kDLComplex,
                                    [ELT_KIND_SIGNED] = kDLInt,
                                    [ELT_KIND_UNSIGNED] = kDLUInt,
                                    [ELT_KIND_BOOL] = CODE_BOOL};
    const elt_dtype_def *def = elt_dtype_entry(dtype);
    if (dtype == ELT_BF16)
        return (DLDataType){kDLBfloat, 16, 1};
    if (elt_is_float(def) && !is_ieee(def->kind == ELT_KIND_COMPLEX ? def->part : dtype))
        return (DLDataType){0};
    return (DLDataType){codes[def->kind], (uint8_t)(8 * def->bytes), 1};
}

elt_dtype elt_dtype_of(DLDataType type) {
    const elt_dtype end = type.lanes == 1 ? elt_dtype_end() : 0;
    for (elt_dtype dtype = 1; dtype < end; dtype++) {
        const DLDataType ours = elt_dlpack_type(dtype);
        if (ours.lanes == 1 && ours.code == type.code && ours.bits == type.bits)
            return dtype;
    }
    return ELT_DTYPE_NONE;
}
