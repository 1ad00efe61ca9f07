#include "runtime/table/locate.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "runtime/base/error.h"
#include "runtime/base/names.h"
#include "runtime/base/settings.h"
#include "runtime/table/installed.h"

static bool path_in_folder(const char *folder, char path[PATH_MAX]) {
    char name[ELT_TABLE_NAME_SIZE];
    elt_table_file_name(&elt_get_settings()->fingerprint, name);
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

elt_status elt_open_table(const char *place, elt_found_table *found) {
    struct stat info;
    const bool is_folder = stat(place, &info) == 0 && S_ISDIR(info.st_mode);
    if (is_folder ? !path_in_folder(place, found->path)
                  : snprintf(found->path, PATH_MAX, "%s", place) >= PATH_MAX)
        return elt_fail(ELT_ERROR_TABLE, "%.200s...: %s", place, strerror(ENAMETOOLONG));
    const elt_status status = elt_table_read(found->path, &found->table);
    if (status != ELT_OK ||
        elt_table_matches(&found->table, &elt_get_settings()->fingerprint) == ELT_OK)
        return status;
    elt_table_free(&found->table);
    return elt_fail(ELT_ERROR_TABLE, "%s: %s", found->path, elt_last_error());
}

typedef struct {
    elt_layers *layers;
    elt_notes *notes;
    elt_status status;
} search;

static void try_place(search *s, const char *place) {
    elt_found_table found;
    const elt_status status =
        s->layers->count < ELT_MAX_LAYERS
            ? elt_open_table(place, &found)
            : elt_fail(ELT_ERROR_TABLE, "%s: at most %d tables serve together", place,
                       ELT_MAX_LAYERS);
    if (status == ELT_OK) {
        s->layers->at[s->layers->count++] = (elt_layer){found.table, elt_intern(found.path)};
        return;
    }
    elt_note(s->notes, "passed over %s", elt_last_error());
    if (elt_get_settings()->strict)
        s->status = status;
}

/* The installed folder is usually one of the system's too. */
static bool is_taken(const elt_layers *layers, const char *path) {
    struct stat file, taken;
    for (size_t i = 0; i < layers->count; i++)
        if (stat(path, &file) == 0 && stat(layers->at[i].path, &taken) == 0 &&
            file.st_dev == taken.st_dev && file.st_ino == taken.st_ino)
            return true;
    return false;
}

/* Most of the usual folders hold no table, which is not worth a note each. */
static void try_usual_folder(void *state, const char *folder) {
    search *s = state;
    if (s->status != ELT_OK)
        return;
    char path[PATH_MAX];
    struct stat info;
    elt_log_line("searching %s", folder);
    if (path_in_folder(folder, path) && lstat(path, &info) == 0 && !is_taken(s->layers, path))
        try_place(s, path);
}

void elt_visit_table_folders(void (*visit)(void *state, const char *folder), void *state) {
    char folder[PATH_MAX];
    if (elt_user_table_folder(folder, sizeof folder))
        visit(state, folder);
    const char *list = secure_getenv("XDG_DATA_DIRS");
    for (list = list && *list ? list : "/usr/local/share:/usr/share"; *list;) {
        const size_t length = strcspn(list, ":");
        snprintf(folder, sizeof folder, "%.*s/elemtune/tables", (int)length, list);
        if (*list == '/')
            visit(state, folder);
        list += length + (list[length] == ':');
    }
    elt_visit_installed_folders(visit, state);
}

elt_status elt_locate_tables(elt_layers *layers, elt_notes *notes) {
    const elt_settings *settings = elt_get_settings();
    search s = {layers, notes, ELT_OK};
    layers->count = 0;
    if (settings->table && elt_same_name(settings->table, "none")) {
        elt_note(notes, "ELEMTUNE_TABLE=none ignores all tables");
        return ELT_OK;
    }
    if (settings->table) {
        elt_log_line("searching %s", settings->table);
        try_place(&s, settings->table);
        if (layers->count > 0)
            return ELT_OK;
    }
    elt_visit_table_folders(try_usual_folder, &s);
    if (s.status != ELT_OK)
        elt_layers_free(layers);
    if (s.status != ELT_OK || layers->count > 0)
        return s.status;

    char user[PATH_MAX], name[ELT_TABLE_NAME_SIZE];
    const bool has_home = elt_user_table_folder(user, sizeof user);
    elt_table_file_name(&settings->fingerprint, name);
    elt_fail(ELT_ERROR_TABLE, "no usable %s in %s%sthe system's folders: run 'elemtune tune'", name,
             has_home ? user : "", has_home ? " or " : "");
    elt_note(notes, "%s", elt_last_error());
    return settings->strict ? ELT_ERROR_TABLE : ELT_OK;
}
