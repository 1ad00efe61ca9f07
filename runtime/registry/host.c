#include "runtime/registry/host.h"

#include <stdio.h>

#include "runtime/base/error.h"
#include "runtime/base/names.h"
#include "runtime/base/sized.h"
#include "runtime/registry/code.h"
#include "runtime/registry/definitions.h"
#include "runtime/registry/signature.h"

static const elt_plugin *plugins[ELT_MAX_PLUGINS];
static int plugin_count;

typedef struct {
    elt_host hooks; /* first, so that a hook can find the rest */
    int plugin;     /* 0 for what is built in, which is not checked */
    elt_code_hash code;
    bool refused;
    char reason[512]; /* of the first refusal, or else of the latest look-up that failed */
} registration;

static int plugin_of(const elt_host *host) { return ((const registration *)host)->plugin; }

/* Keeps the first failure, in case the plugin goes on regardless. */
static elt_status noted(elt_host *host, elt_status status) {
    registration *r = (registration *)host;
    if (status != ELT_OK && !r->refused) {
        r->refused = true;
        snprintf(r->reason, sizeof r->reason, "%s", elt_last_error());
    }
    return status;
}

/* A plugin may get over a failed look-up. If it gives up instead, this is the likely reason. */
static elt_status looked_up(elt_host *host, elt_status status) {
    registration *r = (registration *)host;
    if (status != ELT_OK && !r->refused)
        snprintf(r->reason, sizeof r->reason, "%s", elt_last_error());
    return status;
}

static elt_status add_dtype(elt_host *host, const elt_dtype_def *def, elt_dtype *id) {
    elt_dtype unwanted;
    elt_status status = ELT_CHECK_SIZE(elt_dtype_def, def);
    if (status == ELT_OK && plugin_of(host))
        status = elt_check_dtype_def(def);
    return noted(host,
                 status ? status : elt_stage_dtype(def, plugin_of(host), id ? id : &unwanted));
}

static elt_status add_op(elt_host *host, const elt_op_def *given, elt_op *id) {
    if (ELT_CHECK_SIZE(elt_op_def, given) != ELT_OK)
        return noted(host, ELT_ERROR_ARGUMENT);
    elt_op_def def = *given;
    elt_op unwanted;
    elt_complete_op_def(&def);
    const elt_status status = plugin_of(host) ? elt_check_op_def(&def) : ELT_OK;
    return noted(host, status ? status : elt_stage_op(&def, plugin_of(host), id ? id : &unwanted));
}

static elt_status add_variant(elt_host *host, const elt_variant_def *def) {
    elt_status status = ELT_CHECK_SIZE(elt_variant_def, def);
    if (status == ELT_OK && plugin_of(host))
        status = elt_check_variant_def(def);
    if (status == ELT_OK && plugin_of(host))
        elt_hash_code_at(&((registration *)host)->code, (const void *)def->kernel);
    return noted(host, status ? status : elt_stage_variant(def, plugin_of(host), false));
}

static elt_status find_dtype(elt_host *host, const char *name, elt_dtype *id) {
    return looked_up(host, elt_found("dtype", name, elt_staged_dtype_named, id));
}

static elt_status find_op(elt_host *host, const char *name, elt_op *id) {
    return looked_up(host, elt_found("op", name, elt_staged_op_named, id));
}

static elt_status describe(elt_host *host, elt_op op, elt_dtype dtype, elt_signature *signature) {
    (void)host;
    if (ELT_CHECK_SIZE(elt_signature, signature) != ELT_OK)
        return ELT_ERROR_ARGUMENT;
    if (!elt_staged_op_info(op) || !elt_staged_dtype_info(dtype))
        return elt_fail(ELT_ERROR_UNKNOWN, "op %d or dtype %d is not registered", op, dtype);
    *signature = elt_signature_of(op, dtype);
    return ELT_OK;
}

static elt_status check_plugin(const elt_plugin *plugin) {
    if (plugin->version != ELT_PLUGIN_VERSION)
        return elt_fail(ELT_ERROR_PLUGIN,
                        "it was built for plugin interface %u, and this library has %d: compile it "
                        "again with the headers of elemtune %d.%d",
                        plugin->version, ELT_PLUGIN_VERSION, ELT_VERSION_MAJOR, ELT_VERSION_MINOR);
    if (plugin_count == ELT_MAX_PLUGINS)
        return elt_fail(ELT_ERROR_PLUGIN, "there is room for only %d plugins", ELT_MAX_PLUGINS - 1);
    if (elt_check_name("plugin", plugin->name) != ELT_OK)
        return ELT_ERROR_PLUGIN;
    const char *fault = plugin->init ? NULL : "init is needed";
    for (int i = 0; i < plugin_count; i++)
        if (elt_same_name(plugins[i]->name, plugin->name))
            fault = "another of that name is already registered";
    return fault ? elt_fail(ELT_ERROR_PLUGIN, "plugin '%s': %s", plugin->name, fault) : ELT_OK;
}

static elt_status run_init(const elt_plugin *plugin, int number) {
    registration r = {
        .hooks = {sizeof(elt_host), add_dtype, add_op, add_variant, find_dtype, find_op, describe},
        .plugin = number};
    if (number > 0)
        elt_hash_code_at(&r.code, (const void *)plugin->init);
    const elt_status status = plugin->init(&r.hooks);
    if (r.refused || status != ELT_OK) {
        elt_drop_staged();
        if (r.refused || (status == ELT_ERROR_UNKNOWN && *r.reason))
            return elt_fail(ELT_ERROR_PLUGIN, "plugin '%s': %s", plugin->name, r.reason);
        return elt_fail(ELT_ERROR_PLUGIN, "plugin '%s': its init returned status %d", plugin->name,
                        status);
    }
    elt_set_plugin_code(number, &r.code);
    elt_commit_staged();
    return ELT_OK;
}

elt_status elt_add_to_builtins(const elt_plugin *plugin) { return run_init(plugin, 0); }

elt_status elt_add_plugin(const elt_plugin *plugin) {
    for (int i = 0; i < plugin_count; i++)
        if (plugins[i] == plugin)
            return ELT_OK;
    if (check_plugin(plugin) != ELT_OK || run_init(plugin, plugin_count) != ELT_OK)
        return ELT_ERROR_PLUGIN;
    plugins[plugin_count++] = plugin;
    return ELT_OK;
}
