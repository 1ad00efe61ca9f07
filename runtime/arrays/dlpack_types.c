#include "runtime/arrays/dlpack_types.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/registry/registry.h"

enum { CODE_BOOL = 6 }; /* from a later release of DLPack than the oldest that we build with */

/* Our names are a prefix and a number of bits, so a plugin's "c32" is found as well. */
elt_dtype elt_dtype_of(DLDataType type) {
    static const char *const prefixes[] = {
        [kDLInt] = "i", [kDLUInt] = "u", [kDLFloat] = "f", [kDLBfloat] = "bf", [kDLComplex] = "c"};
    if (type.code == CODE_BOOL)
        return type.bits == 8 && type.lanes == 1 ? ELT_BOOL : ELT_DTYPE_NONE;
    const char *prefix = type.code <= kDLComplex && type.lanes == 1 ? prefixes[type.code] : NULL;
    for (elt_dtype dtype = 1; prefix && dtype < elt_dtype_end(); dtype++) {
        const elt_dtype_def *def = elt_dtype_info(dtype);
        char *end;
        if (8 * def->bytes == type.bits && strncmp(def->name, prefix, strlen(prefix)) == 0 &&
            strtol(def->name + strlen(prefix), &end, 10) == type.bits && !*end)
            return dtype;
    }
    return ELT_DTYPE_NONE;
}

DLDataType elt_dlpack_type(elt_dtype dtype) {
    static const uint8_t codes[] = {[ELT_KIND_REAL] = kDLFloat,
                                    [ELT_KIND_COMPLEX] = kDLComplex,
                                    [ELT_KIND_SIGNED] = kDLInt,
                                    [ELT_KIND_UNSIGNED] = kDLUInt,
                                    [ELT_KIND_BOOL] = CODE_BOOL};
    const elt_dtype_def *def = elt_dtype_entry(dtype);
    const DLDataType type = {dtype == ELT_BF16 ? kDLBfloat : codes[def->kind],
                             (uint8_t)(8 * def->bytes), 1};
    return elt_dtype_of(type) == dtype ? type : (DLDataType){0};
}
