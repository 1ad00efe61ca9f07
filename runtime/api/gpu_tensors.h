/* Tensors of several axes on a GPU. */
#pragma once

#include "runtime/arrays/layout.h"
#include "runtime/registry/registry.h"

/* The call is checked, and the layout simplified. Its axes may be reordered. */
elt_status elt_launch_tensors(const elt_variant *v, const elt_call *call, elt_layout *layout);
