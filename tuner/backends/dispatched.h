/* Asks the runtime what it would do, as a program would. */
#pragma once

#include "cells/selection.h"

/* A contiguous call that has no arrays yet. Fails if the op does not take the dtype. */
elt_status call_for(entry_key key, size_t n, elt_call *call);

/* `threads` is the caller's limit, or 0 for the process's. The rest is as in elt_explain_why. */
elt_status explain_call(entry_key key, size_t n, int32_t threads, elt_explanation *explanation,
                        const char **why);

/* The variant that a call on one thread runs, or NULL if there is none. */
const elt_variant *dispatched_variant(entry_key key, size_t n);
