/* Another build of the runtime, reached through its public interface alone. */
#pragma once

#include "cells/selection.h"
#include "elemtune/dlpack.h"
#include "elemtune/expr.h"
#include "runtime/arrays/kernel.h"
#include "support/messages.h"

typedef struct {
    const char *path;
    const char *const *plugins; /* ended by NULL */
} build;

/* A release must keep these, or its builds cannot be compared with those of other releases. */
/* clang-format off */
#define LIBRARY_FUNCTIONS(X) \
    X(init) X(last_error) X(load_plugin) X(find_op) X(find_dtype) X(op_name) X(dtype_name) \
    X(variant_name) X(result_dtype) X(pin) X(explain) X(apply) X(apply_dlpack) \
    X(expr_compile) X(expr_run) X(expr_free)
/* clang-format on */

typedef struct {
    const char *path;
    void *handle;
#define X(name) __typeof__(&elt_##name) name;
    LIBRARY_FUNCTIONS(X)
#undef X
} library;

/* Loads a private copy of the library and of each plugin, so that it shares no code or state with
 * any other, even of the same file. It stays loaded. Explains a failure with cli_error. */
bool library_open(const build *b, library *lib);

/* Its own ids for the cell of those names. False unless it has variants for that cell. */
bool library_find(const library *lib, const char *op, const char *dtype, cell *found);

/* Readies a call, without its arrays, of one of this command's cells. It goes to the variant `pin`
 * or, if that is NULL, wherever the library sends it. False if the library cannot do that. */
bool library_aim(const library *lib, cell c, elt_tier tier, const char *pin, elt_call *call);

/* elt_OP_DTYPE, or NULL if it has none. */
void *library_typed_call(const library *lib, cell c);

void call_set_arrays(elt_call *call, size_t n, const elt_arrays *x);

/* The variant is NULL if the call would fail. */
elt_explanation library_explain(const library *lib, elt_call call, size_t n);
