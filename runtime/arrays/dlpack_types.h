/* Between our dtypes and DLPack's. Each gives zeros where there is no match. */
#pragma once

#include <dlpack/dlpack.h>

#include "elemtune.h"

elt_dtype elt_dtype_of(DLDataType type);
DLDataType elt_dlpack_type(elt_dtype dtype);
