/* What a program may change after start-up: the table, pins and plugins. */
#include <dlfcn.h>

#include "runtime/api/plugin_files.h"
#include "runtime/api/start.h"
#include "runtime/base/error.h"
#include "runtime/base/lock.h"
#include "runtime/base/names.h"
#include "runtime/base/settings.h"
#include "runtime/gpu/gpu.h"
#include "runtime/registry/rules.h"
#include "runtime/table/locate.h"

/* All that can fail is over once a table has been read. */
static elt_status replace_table(const elt_table *loaded, const char *path) {
    elt_start();
    elt_lock();
    elt_adopt_tables(&(elt_layers){1, {{*loaded, elt_intern(path)}}});
    elt_unlock();
    return ELT_OK;
}

elt_status elt_load_table(const char *path) {
    if (!path)
        return elt_fail(ELT_ERROR_ARGUMENT, "the table's path is a null pointer");
    elt_found_table found;
    const elt_status status = elt_open_table(path, &found);
    return status ? status : replace_table(&found.table, found.path);
}

elt_status elt_load_table_memory(const void *json, size_t length) {
    if (!json)
        return elt_fail(ELT_ERROR_ARGUMENT, "the table's text is a null pointer");
    elt_table loaded;
    elt_status status = elt_table_parse(json, length, &loaded);
    if (status == ELT_OK)
        status = elt_table_matches(&loaded, &elt_get_settings()->fingerprint);
    if (status == ELT_OK)
        return replace_table(&loaded, "(memory)");
    elt_table_free(&loaded);
    return elt_fail(status, "the table in memory: %s", elt_last_error());
}

elt_status elt_find_tables_again(void) {
    elt_layers found;
    elt_notes ignored = {.length = 0};
    elt_lock();
    const elt_status status = elt_locate_tables(&found, &ignored);
    if (status == ELT_OK)
        elt_adopt_tables(&found);
    elt_unlock();
    return status;
}

static elt_status find_pin(elt_op op, elt_dtype dtype, const char *name, const elt_variant **pin) {
    const char *op_name = elt_op_info(op)->name, *dtype_name = elt_dtype_info(dtype)->name;
    if (elt_after_prefix(name, "cuda-") && elt_load_cuda() != ELT_OK)
        return ELT_ERROR_DEVICE;
    const elt_variant *v = *pin = elt_variant_named(op, dtype, name);
    if (!v)
        return elt_fail(ELT_ERROR_UNKNOWN, "%s on %s has no variant '%.80s'", op_name, dtype_name,
                        name);
    if (v->def.isa != ELT_ISA_CUDA && !elt_variant_runs_here(v))
        return elt_fail(ELT_ERROR_UNSUPPORTED, "%s on %s: '%s' needs %s, which is not in use here",
                        op_name, dtype_name, name, elt_isa_name(v->def.isa));
    return ELT_OK;
}

elt_status elt_pin(elt_op op, elt_dtype dtype, const char *variant) {
    elt_start();
    if (elt_check_op(op) != ELT_OK || elt_check_dtype(dtype) != ELT_OK)
        return ELT_ERROR_UNKNOWN;
    const elt_variant *pin = NULL;
    const elt_status status = variant ? find_pin(op, dtype, variant, &pin) : ELT_OK;
    if (status != ELT_OK)
        return status;
    elt_lock();
    elt_set_pin(op, dtype, pin);
    elt_apply_change();
    elt_unlock();
    return ELT_OK;
}

static elt_status add_plugin(const elt_plugin *plugin, const char *path) {
    elt_start();
    elt_lock();
    const elt_status status = elt_admit_plugin(plugin, path);
    if (status != ELT_ERROR_PLUGIN)
        elt_apply_change();
    elt_unlock();
    return status;
}

elt_status elt_register_plugin(const elt_plugin *plugin) {
    return plugin ? add_plugin(plugin, NULL)
                  : elt_fail(ELT_ERROR_ARGUMENT, "the plugin is a null pointer");
}

elt_status elt_load_plugin(const char *path) {
    if (!path)
        return elt_fail(ELT_ERROR_ARGUMENT, "the plugin's path is a null pointer");
    elt_plugin_file file;
    if (elt_open_plugin_file(path, &file) != ELT_OK)
        return ELT_ERROR_PLUGIN;
    const elt_status status = add_plugin(file.plugin, path);
    if (status == ELT_ERROR_PLUGIN)
        dlclose(file.object);
    return status;
}
