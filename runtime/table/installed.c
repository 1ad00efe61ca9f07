#include "runtime/table/installed.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#include "runtime/base/objects.h"

/* A statically linked program has this from elemtune.h. */
extern const char elt_header_path[] __attribute__((weak, visibility("hidden")));

/* PREFIX/lib/pythonX.Y/site-packages/elemtune lies deepest. */
enum { MOST_LEVELS = 4 };

typedef struct {
    void (*visit)(void *state, const char *folder);
    void *state;
} visitor;

/* Anyone can make /tmp/share, so a folder must belong to root or to `owner`. */
static bool visit_under(const visitor *v, const char *prefix, size_t length, uid_t owner) {
    char folder[PATH_MAX];
    struct stat info;
    const bool is_there =
        snprintf(folder, PATH_MAX, "%.*s/" TABLES_UNDER_PREFIX, (int)length, prefix) < PATH_MAX &&
        lstat(folder, &info) == 0 && (info.st_uid == 0 || info.st_uid == owner);
    if (is_there)
        v->visit(v->state, folder);
    return is_there;
}

/* The nearest prefix above the file's folder, and then that folder, as in a Python package. */
static void visit_around(const visitor *v, const char *file) {
    char *path = realpath(file, NULL);
    struct stat info;
    if (path && stat(path, &info) == 0) {
        const uid_t owner = getauxval(AT_SECURE) ? 0 : info.st_uid;
        const char *const folder_end = strrchr(path, '/'), *end = folder_end;
        for (int level = 0; level < MOST_LEVELS && end > path; level++) {
            end = memrchr(path, '/', (size_t)(end - path));
            if (visit_under(v, path, (size_t)(end - path), owner))
                break;
        }
        visit_under(v, path, (size_t)(folder_end - path), owner);
    }
    free(path);
}

void elt_visit_installed_folders(void (*visit)(void *state, const char *folder), void *state) {
    const visitor v = {visit, state};
    elt_object self;
    /* Whoever starts a set-uid program can link it into any folder, and picks the current one. */
    if (elt_object_at((const void *)elt_visit_installed_folders, &self) &&
        !(getauxval(AT_SECURE) && (self.is_program || *self.path != '/')))
        visit_around(&v, self.path);
    if (elt_header_path && *elt_header_path == '/')
        visit_around(&v, elt_header_path);
    visit(state, CONFIGURED_TABLES);
}
