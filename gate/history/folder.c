#include "gate/history/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"
#include "support/messages.h"

static int is_json(const struct dirent *entry) {
    return fnmatch("*.json", entry->d_name, FNM_CASEFOLD | FNM_PERIOD) == 0;
}

char **list_result_files(const char *folder, size_t *count) {
    struct dirent **entries = NULL;
    const int found = scandir(folder, &entries, is_json, versionsort);
    if (found <= 0) {
        cli_error("cannot read %s: %s", folder, found ? strerror(errno) : "it has no *.json file");
        free(entries);
        return NULL;
    }
    *count = (size_t)found;
    char **paths = allocate(*count, sizeof *paths);
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (size_t i = 0; i < *count; i++) {
        paths[i] = format_text("%s%s%s", folder, slash, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return paths;
}
