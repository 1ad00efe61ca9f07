#include "runtime/api/start.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/api/plugin_files.h"
#include "runtime/base/error.h"
#include "runtime/base/lock.h"
#include "runtime/base/settings.h"
#include "runtime/dispatch/record.h"
#include "runtime/reduce/variants.h"
#include "runtime/registry/builtins.h"
#include "runtime/registry/host.h"
#include "runtime/table/locate.h"

static _Atomic bool started;

/* Why calls fail under ELEMTUNE_STRICT, until a table is loaded. */
static _Atomic(const char *) strict_failure;

/* ---- What is in use, and what was passed over ---- */

static elt_notes startup_notes;

/* Judging every row would load every op, so it waits until somebody asks. */
static const char *current_notes(elt_op first) {
    static elt_notes all;
    all = startup_notes;
    elt_note_rows(first, &all);
    const elt_layers *layers = elt_tables_in_use();
    for (const elt_layer *layer = layers->at; layer < layers->at + layers->count; layer++) {
        const char *key = elt_table_unknown_key(&layer->table);
        if (!key)
            continue;
        elt_fail(ELT_ERROR_TABLE, "passed over the key \"%.80s\" in %s", key, layer->path);
        elt_note(&all, "%s", elt_last_error());
    }
    return elt_intern(all.text);
}

void elt_describe_table(elt_op op, const char **path, const char **notes) {
    elt_lock();
    const elt_layers *layers = elt_tables_in_use();
    *path = layers->count > 0 ? layers->at[0].path : NULL;
    *notes = current_notes(op);
    elt_unlock();
}

void elt_apply_change(void) {
    static const char *logged;
    elt_replan();
    const char *notes = elt_get_settings()->log ? current_notes(ELT_OP_NONE) : NULL;
    if (notes != logged)
        elt_log(logged = notes);
}

void elt_adopt_tables(const elt_layers *layers) {
    elt_set_tables(layers);
    if (layers->count > 0)
        strict_failure = NULL;
    elt_apply_change();
    for (size_t i = 0; i < layers->count; i++)
        elt_log_line("%s %s", i == 0 ? "using" : "and beneath it", layers->at[i].path);
    if (layers->count == 0)
        elt_log_line("using the built-in defaults");
}

/* ---- ELEMTUNE_PLUGINS ---- */

typedef struct listed_plugin {
    struct listed_plugin *next;
    elt_plugin_file file;
    char *failure; /* to open it */
    char path[];
} listed_plugin;

static listed_plugin *open_listed(const char *list) {
    listed_plugin *first = NULL, **link = &first;
    while (list && *(list += strspn(list, ":"))) {
        const size_t length = strcspn(list, ":");
        listed_plugin *p = *link = calloc(1, sizeof *p + length + 1);
        if (!p)
            break;
        memcpy(p->path, list, length);
        if (elt_open_plugin_file(p->path, &p->file) != ELT_OK)
            p->failure = strdup(elt_last_error());
        link = &p->next;
        list += length;
    }
    return first;
}

/* No call can return this error, and without the plugin a name may mean another op. So it is
 * printed, as the loader does for LD_PRELOAD. */
static void admit_listed(const listed_plugin *p) {
    for (; p; p = p->next) {
        if (p->file.plugin && elt_admit_plugin(p->file.plugin, p->path) == ELT_OK)
            continue;
        const char *why = p->failure ? p->failure : elt_last_error();
        elt_note(&startup_notes, "ELEMTUNE_PLUGINS: %s", why);
        if (!elt_get_settings()->log)
            fprintf(stderr, "elemtune: ELEMTUNE_PLUGINS: %s\n", why);
    }
}

static void free_listed(listed_plugin *p) {
    for (listed_plugin *next; p; p = next) {
        next = p->next;
        free(p->failure);
        free(p);
    }
}

/* ---- Starting ---- */

static void start(const elt_settings *settings, const listed_plugin *plugins) {
    if (*settings->complaint)
        elt_note(&startup_notes, "%s", settings->complaint);
    elt_target_for(ELT_DEVICE_CPU, NULL);
    if (elt_add_plugin(&elt_builtins) != ELT_OK ||
        elt_add_to_builtins(&elt_reduction_variants) != ELT_OK)
        elt_note(&startup_notes, "%s", elt_last_error());
    admit_listed(plugins);
    if (settings->record && elt_start_recording(settings->record) != ELT_OK)
        elt_note(&startup_notes, "%s", elt_last_error());

    elt_layers found;
    if (elt_locate_tables(&found, &startup_notes) != ELT_OK)
        strict_failure = elt_intern(elt_last_error());
    elt_adopt_tables(&found);
}

/* Every thread that comes this early opens the listed plugins itself. If it waited for another
 * thread to do so, it might be holding the loader's lock, which that thread needs. */
void elt_start(void) {
    if (started)
        return;
    const elt_settings *settings = elt_get_settings();
    listed_plugin *plugins = open_listed(settings->plugins);
    elt_lock();
    if (!started)
        start(settings, plugins);
    started = true;
    elt_unlock();
    free_listed(plugins);
}

elt_status elt_init(void) {
    elt_start();
    const char *failure = strict_failure;
    return failure ? elt_fail(ELT_ERROR_TABLE, "ELEMTUNE_STRICT is set, and %s", failure) : ELT_OK;
}
