#pragma once

#include "runtime/api/choice.h"

/* Runs a call that is checked and not empty. One on a GPU has a layout of one axis. */
elt_status elt_run_choice(const elt_call *call, elt_dtype dtype, elt_layout *layout, elt_choice *c);
