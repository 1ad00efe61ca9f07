#include "runtime/registry/registry.h"

#include <stdlib.h>

#include "runtime/base/error.h"
#include "runtime/base/lock.h"
#include "runtime/base/names.h"

typedef _Atomic(elt_variant *) variant_link;

/* Staged definitions lie past the published ends, where no reader looks. */
elt_op_def elt_op_defs[ELT_MAX_OPS];
elt_dtype_def elt_dtype_defs[ELT_MAX_DTYPES];
static int op_plugins[ELT_MAX_OPS], dtype_plugins[ELT_MAX_DTYPES];
static _Atomic elt_op op_end = 1;
static _Atomic elt_dtype dtype_end = 1;
static elt_op staged_op_end = 1;
static elt_dtype staged_dtype_end = 1;

static variant_link cells[ELT_MAX_OPS][ELT_MAX_DTYPES];
static variant_link staged_cells[ELT_MAX_OPS][ELT_MAX_DTYPES];
static bool has_staged_variants; /* so that start-up need not touch every cell */

static struct {
    void (*add)(elt_op op);
    elt_variant *room;
    _Atomic bool added[ELT_MAX_OPS];
} deferred;

/* ---- Ops and dtypes ---- */

elt_op elt_op_end(void) { return op_end; }
elt_dtype elt_dtype_end(void) { return dtype_end; }

static const elt_op_def *op_before(elt_op end, elt_op op) {
    return op > 0 && op < end ? &elt_op_defs[op] : NULL;
}

static const elt_dtype_def *dtype_before(elt_dtype end, elt_dtype dtype) {
    return dtype > 0 && dtype < end ? &elt_dtype_defs[dtype] : NULL;
}

const elt_op_def *elt_op_info(elt_op op) { return op_before(op_end, op); }
const elt_op_def *elt_staged_op_info(elt_op op) { return op_before(staged_op_end, op); }
const elt_dtype_def *elt_dtype_info(elt_dtype dtype) { return dtype_before(dtype_end, dtype); }
const elt_dtype_def *elt_staged_dtype_info(elt_dtype dtype) {
    return dtype_before(staged_dtype_end, dtype);
}

elt_status elt_check_op(elt_op op) {
    return elt_op_info(op) ? ELT_OK : elt_fail(ELT_ERROR_UNKNOWN, "op %d is not registered", op);
}

elt_status elt_check_dtype(elt_dtype dtype) {
    return elt_dtype_info(dtype) ? ELT_OK
                                 : elt_fail(ELT_ERROR_UNKNOWN, "dtype %d is not registered", dtype);
}

int elt_op_plugin(elt_op op) { return op_plugins[op]; }
int elt_dtype_plugin(elt_dtype dtype) { return dtype_plugins[dtype]; }

bool elt_is_builtin_op(elt_op op) { return op < elt_op_end() && op_plugins[op] == 0; }
bool elt_is_builtin_dtype(elt_dtype dtype) {
    return dtype < elt_dtype_end() && dtype_plugins[dtype] == 0;
}

bool elt_is_shadowed(elt_op op) { return elt_op_named(elt_op_defs[op].name) != op; }

/* From the end, so that a plugin's comes before a built-in of the same name. */
static elt_op find_op(elt_op end, const char *name) {
    while (--end != ELT_OP_NONE && !elt_same_name(elt_op_defs[end].name, name)) {
    }
    return end;
}

static elt_dtype find_dtype(elt_dtype end, const char *name) {
    while (--end != ELT_DTYPE_NONE && !elt_same_name(elt_dtype_defs[end].name, name)) {
    }
    return end;
}

elt_op elt_op_named(const char *name) { return find_op(op_end, name); }
elt_op elt_staged_op_named(const char *name) { return find_op(staged_op_end, name); }
elt_dtype elt_dtype_named(const char *name) { return find_dtype(dtype_end, name); }
elt_dtype elt_staged_dtype_named(const char *name) { return find_dtype(staged_dtype_end, name); }

/* ---- Variants ---- */

/* The link to the variant of that name or, with no match or no name, the list's empty last link. */
static variant_link *find_link(variant_link *link, const char *name) {
    for (elt_variant *v; (v = *link) && (!name || !elt_same_name(v->def.name, name));)
        link = &v->next;
    return link;
}

static elt_variant *make_variant(elt_variant *v, const elt_variant_def *def, int plugin) {
    *v = (elt_variant){
        .def = *def, .context = {.variant = &v->def, .size = sizeof v->context}, .plugin = plugin};
    return v;
}

elt_status elt_defer_variants(void (*add)(elt_op op), size_t count) {
    deferred.room = malloc(count * sizeof *deferred.room);
    deferred.add = deferred.room ? add : NULL;
    return deferred.room ? ELT_OK : elt_fail(ELT_ERROR_MEMORY, "out of memory");
}

void elt_add_deferred(const elt_variant_def *def) {
    elt_variant *v = make_variant(deferred.room++, def, 0);
    v->is_lane_kernel = def->isa != ELT_ISA_SCALAR;
    *find_link(&cells[def->op][def->dtype], NULL) = v;
}

const elt_variant *elt_first_variant(elt_op op, elt_dtype dtype) {
    if (!deferred.added[op]) {
        elt_lock();
        if (!deferred.added[op] && deferred.add) {
            deferred.add(op);
            deferred.added[op] = true;
        }
        elt_unlock();
    }
    return cells[op][dtype];
}

const elt_variant *elt_variant_named(elt_op op, elt_dtype dtype, const char *name) {
    ELT_FOR_EACH_VARIANT(v, op, dtype) {
        if (elt_same_name(v->def.name, name))
            return v;
    }
    return NULL;
}

/* ---- Staging ---- */

static elt_status taken(const char *kind, const char *name) {
    return elt_fail(ELT_ERROR_PLUGIN, "the %s '%s' is already registered", kind, name);
}

elt_status elt_stage_dtype(const elt_dtype_def *def, int plugin, elt_dtype *id) {
    if (elt_staged_dtype_named(def->name))
        return taken("dtype", def->name);
    if (staged_dtype_end == ELT_MAX_DTYPES)
        return elt_fail(ELT_ERROR_PLUGIN, "there is room for only %d dtypes", ELT_MAX_DTYPES - 1);
    *id = staged_dtype_end++;
    elt_dtype_defs[*id] = *def;
    dtype_plugins[*id] = plugin;
    return ELT_OK;
}

elt_status elt_stage_op(const elt_op_def *def, int plugin, elt_op *id) {
    const elt_op namesake = elt_staged_op_named(def->name);
    if (namesake && !elt_is_builtin_op(namesake))
        return taken("op", def->name);
    if (staged_op_end == ELT_MAX_OPS)
        return elt_fail(ELT_ERROR_PLUGIN, "there is room for only %d ops", ELT_MAX_OPS - 1);
    *id = staged_op_end++;
    elt_op_defs[*id] = *def;
    op_plugins[*id] = plugin;
    return ELT_OK;
}

elt_status elt_stage_variant(const elt_variant_def *def, int plugin, bool inherited) {
    variant_link *link = find_link(&staged_cells[def->op][def->dtype], def->name);
    if (*link || elt_variant_named(def->op, def->dtype, def->name))
        return elt_fail(ELT_ERROR_PLUGIN, "%s on %s already has a variant '%s'",
                        elt_op_defs[def->op].name, elt_dtype_defs[def->dtype].name, def->name);
    elt_variant *v = malloc(sizeof *v);
    if (!v)
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    make_variant(v, def, plugin)->inherited = inherited;
    has_staged_variants = true;
    atomic_store_explicit(link, v, memory_order_relaxed);
    return ELT_OK;
}

static elt_variant *unstage(elt_op op, elt_dtype dtype) {
    elt_variant *first = staged_cells[op][dtype];
    atomic_store_explicit(&staged_cells[op][dtype], NULL, memory_order_relaxed);
    return first;
}

/* The ends move last, so that whoever finds a new op or dtype finds its variants too. */
void elt_commit_staged(void) {
    for (elt_op op = 1; has_staged_variants && op < staged_op_end; op++)
        for (elt_dtype dtype = 1; dtype < staged_dtype_end; dtype++)
            *find_link(&cells[op][dtype], NULL) = unstage(op, dtype);
    has_staged_variants = false;
    dtype_end = staged_dtype_end;
    op_end = staged_op_end;
}

void elt_drop_staged(void) {
    for (elt_op op = 1; op < staged_op_end; op++) {
        for (elt_dtype dtype = 1; dtype < staged_dtype_end; dtype++) {
            for (elt_variant *v = unstage(op, dtype), *next; v; v = next) {
                next = v->next;
                free(v);
            }
        }
    }
    staged_op_end = op_end;
    staged_dtype_end = dtype_end;
}
