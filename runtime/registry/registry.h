/* Every dtype, op and variant that is known. It only grows, and may be read without a lock. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "elemtune/plugin.h"
#include "variants/kernel_list.h"

/* Plugins have room for ELT_MAX_PLUGIN_OPS, however many ops are built in. */
enum {
    ELT_MAX_PLUGINS = 64, /* the built-ins count as one */
    ELT_MAX_PLUGIN_OPS = 128,
    ELT_MAX_OPS = 256,
    ELT_MAX_DTYPES = 32,
    ELT_MAX_NAME = 63,
    ELT_TIER_COUNT = 3
};
enum { ELT_DEVICE_COUNT = 3 };

/* A flag of built-in variants alone, as is ELT_VARIANT_MOVES_BITS. */
enum {
    ELT_VARIANT_OFFLOADS = 1 << 30 /* a CUDA variant that takes host arrays */
};

typedef struct elt_variant {
    elt_variant_def def;
    elt_context context; /* for a CPU kernel, unless the call has more to say */
    int plugin;          /* counts from 0, the built-ins */
    bool inherited;      /* a plugin's dtype borrowing its compute dtype's kernel */
    bool is_lane_kernel; /* one of our own, which cannot fail and uses no long double */
    _Atomic(struct elt_variant *) next;
} elt_variant;

/* Ids run from 1 to the end, exclusive. */
elt_op elt_op_end(void);
elt_dtype elt_dtype_end(void);

/* NULL for an id that is not registered. */
const elt_op_def *elt_op_info(elt_op op);
const elt_dtype_def *elt_dtype_info(elt_dtype dtype);

/* The same for an id that is known to be registered or staged. */
extern __attribute__((visibility("hidden"))) elt_op_def elt_op_defs[ELT_MAX_OPS];
extern __attribute__((visibility("hidden"))) elt_dtype_def elt_dtype_defs[ELT_MAX_DTYPES];
static inline const elt_op_def *elt_op_entry(elt_op op) { return &elt_op_defs[op]; }
static inline const elt_dtype_def *elt_dtype_entry(elt_dtype dtype) {
    return &elt_dtype_defs[dtype];
}

/* These fail with a message that names what is not registered. */
elt_status elt_check_op(elt_op op);
elt_status elt_check_dtype(elt_dtype dtype);

/* The number of the plugin that defined it, as in elt_variant. */
int elt_op_plugin(elt_op op);
int elt_dtype_plugin(elt_dtype dtype);

bool elt_is_builtin_op(elt_op op);
bool elt_is_builtin_dtype(elt_dtype dtype);

/* Whether a plugin's op has taken its name, so that no file or flag can mean it. */
bool elt_is_shadowed(elt_op op);

/* ELT_OP_NONE, ELT_DTYPE_NONE or NULL for a name that is not registered. Case is ignored. */
elt_op elt_op_named(const char *name);
elt_dtype elt_dtype_named(const char *name);
const elt_variant *elt_variant_named(elt_op op, elt_dtype dtype, const char *name);

/* The variants of a cell, which is an op and an input dtype, in order of registration. */
const elt_variant *elt_first_variant(elt_op op, elt_dtype dtype);
#define ELT_FOR_EACH_VARIANT(v, op, dtype) \
    for (const elt_variant *v = elt_first_variant(op, dtype); v; v = v->next)

/* ---- For holders of the lock ---- */

/* Definitions are staged, and nobody sees them until they are committed; the staged finders see
 * both kinds. */
elt_status elt_stage_dtype(const elt_dtype_def *def, int plugin, elt_dtype *id);
elt_status elt_stage_op(const elt_op_def *def, int plugin, elt_op *id);
elt_status elt_stage_variant(const elt_variant_def *def, int plugin, bool inherited);
elt_op elt_staged_op_named(const char *name);
elt_dtype elt_staged_dtype_named(const char *name);
const elt_op_def *elt_staged_op_info(elt_op op);
const elt_dtype_def *elt_staged_dtype_info(elt_dtype dtype);
void elt_commit_staged(void);
void elt_drop_staged(void);

/* Most programs use few ops, so an op's built-in variants are added when it is first looked at.
 * `add` then calls elt_add_deferred for each. Room for all of them is set aside now. */
elt_status elt_defer_variants(void (*add)(elt_op op), size_t count);
void elt_add_deferred(const elt_variant_def *def);
