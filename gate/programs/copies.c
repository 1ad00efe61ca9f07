#include "gate/programs/copies.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "gate/programs/mirror.h"
#include "gate/programs/program_log.h"
#include "gate/verdict/evidence.h"
#include "measure/spawn.h"
#include "support/file.h"
#include "support/list.h"
#include "support/messages.h"

enum { LONGEST_PADDING = 64 }; /* a cache line; programs keep paths in short buffers */

typedef struct {
    char *path;
    bool is_own; /* the other side does not load it */
} needed_library;

/* Paths are as mirror.h wants them. */
typedef struct {
    char *named, *file; /* they differ if it is named by a link */
    needed_library *libraries;
    size_t library_count;
} original;

struct copies {
    temporary_folder folder;
    original originals[2];
    char *roots[SIDE_COUNT];
    bool is_fresh[SIDE_COUNT];
};

static const original *original_of(const copies *c, size_t side) {
    return &c->originals[side == HEAD];
}

static char *resolve_folder(const char *path) {
    SCOPED char *copy = format_text("%s", path), *folder = realpath(dirname(copy), NULL);
    const char *slash = strrchr(path, '/');
    return format_text("%s/%s", folder && folder[1] ? folder : "", slash ? slash + 1 : path);
}

static int folder_length(const char *path) { return (int)(strrchr(path, '/') - path); }

static long no_progress(const void *state) { return state != NULL; }

/* ldd writes "NAME => PATH (0xADDRESS)" for each; and none for a script or a static program. */
static void find_libraries(original *o) {
    FILE *list = fdopen(log_open(), "r");
    if (!list)
        exit(cli_error("out of memory"));
    char *argv[] = {"/bin/sh", "-c", "exec ldd \"$0\" >&2", o->file, NULL};
    spawn(&(spawned){argv, environ, -1, fileno(list), -1, .patience = INFINITY,
                     .progress = no_progress},
          NULL);
    rewind(list);
    SCOPED char *line = NULL;
    for (size_t size = 0; getline(&line, &size, list) > 0;) {
        char *arrow = strstr(line, " => "), *end = strrchr(line, '(');
        if (!arrow || !end || end < arrow)
            continue;
        end[-1] = '\0';
        o->libraries = make_room(o->libraries, o->library_count, sizeof *o->libraries);
        o->libraries[o->library_count++] = (needed_library){resolve_folder(arrow + 4), true};
    }
    fclose(list);
}

static void mark_shared(original *a, original *b) {
    for (size_t i = 0; i < a->library_count; i++)
        for (size_t k = 0; k < b->library_count; k++)
            if (file_is_same(a->libraries[i].path, b->libraries[k].path))
                a->libraries[i].is_own = b->libraries[k].is_own = false;
}

/* The loader will search this library's folder first, where it must find no namesake of one that
 * the original takes from elsewhere. */
static void hide_namesakes(const char *root, const original *o, const char *library) {
    for (size_t i = 0; i < o->library_count; i++) {
        const char *other = o->libraries[i].path;
        SCOPED char *namesake =
            format_text("%s%.*s%s", root, folder_length(library), library, strrchr(other, '/'));
        if (strcmp(namesake + strlen(root), other) != 0)
            unlink(namesake);
    }
}

static bool link_name_to_file(const char *root, const original *o) {
    SCOPED char *link = format_text("%s%s", root, o->named), *up = format_text(".");
    for (const char *slash = o->named; (slash = strchr(slash + 1, '/'));) {
        SCOPED char *shorter = up;
        up = format_text("%s/..", shorter);
    }
    SCOPED char *target = format_text("%s%s", up, o->file); /* relative, as the root is renamed */
    return unlink(link) == 0 && symlink(target, link) == 0;
}

static bool make_tree(const char *root, const original *o) {
    bool ok = mirror_reach(root, o->file) && mirror_reach(root, o->named) &&
              (strcmp(o->named, o->file) == 0 || link_name_to_file(root, o));
    FOR_EACH (const needed_library, l, o->libraries, o->library_count)
        if (ok && l->is_own && (ok = mirror_reach(root, l->path)))
            hide_namesakes(root, o, l->path);
    return ok;
}

static bool cannot_copy(const copies *c, size_t side) {
    cli_error("cannot copy %s into %s: %s; TMPDIR names another place", original_of(c, side)->named,
              c->folder.path, strerror(errno));
    return false;
}

static original find_original(const char *path) {
    original o = {.named = resolve_folder(path), .file = realpath(path, NULL)};
    if (!o.file)
        exit(cli_error("cannot read %s: %s", path, strerror(errno)));
    find_libraries(&o);
    return o;
}

copies *copies_open(const char *base, const char *head) {
    copies *c = allocate(1, sizeof *c);
    c->originals[BASE] = find_original(base);
    c->originals[HEAD] = find_original(head);
    mark_shared(&c->originals[BASE], &c->originals[HEAD]);
    bool ok = temporary_folder_make(&c->folder);
    for (size_t side = 0; ok && side < SIDE_COUNT; side++) {
        c->roots[side] = format_text("%s/%zu", c->folder.path, side);
        ok = make_tree(c->roots[side], original_of(c, side)) || cannot_copy(c, side);
    }
    if (!ok)
        copies_close(c);
    return ok ? c : NULL;
}

/* A copy would lose its privileges. The tree's link to the original serves instead. */
static bool is_copyable(const char *path) {
    struct stat info;
    return access(path, R_OK) == 0 && stat(path, &info) == 0 &&
           !(info.st_mode & (S_ISUID | S_ISGID)) &&
           getxattr(path, "security.capability", NULL, 0) < 0;
}

static bool renew_side(copies *c, size_t side, random_source *random) {
    const original *o = original_of(c, side);
    SCOPED char *old_root = c->roots[side];
    const int digits = 1 + (int)random_below(random, LONGEST_PADDING);
    const char *root = c->roots[side] = format_text("%s/%0*zu", c->folder.path, digits, side);
    bool ok = rename(old_root, root) == 0 && (!is_copyable(o->file) || mirror_copy(root, o->file));
    for (size_t i = 0; ok && i < o->library_count; i++)
        ok = !o->libraries[i].is_own || mirror_copy(root, o->libraries[i].path);
    return ok || cannot_copy(c, side);
}

void copies_expire(copies *c) { memset(c->is_fresh, false, sizeof c->is_fresh); }

/* A build tree's programs name their libraries' folders in full, so the mirror alone is not
 * enough. */
char *copies_locate(copies *c, size_t side, random_source *random, char **library_path) {
    if (!c->is_fresh[side] && !renew_side(c, side, random))
        return NULL;
    c->is_fresh[side] = true;
    const original *o = original_of(c, side);
    const char *theirs = getenv("LD_LIBRARY_PATH");
    char *folders = format_text("%s", theirs ? theirs : "");
    for (size_t i = o->library_count; i--;) {
        const char *path = o->libraries[i].path;
        if (o->libraries[i].is_own) {
            SCOPED char *rest = folders;
            folders = format_text("%s%.*s%s%s", c->roots[side], folder_length(path), path,
                                  *rest ? ":" : "", rest);
        }
    }
    *library_path = folders;
    return format_text("%s%s", c->roots[side], o->named);
}

void copies_close(copies *c) {
    temporary_folder_remove(&c->folder);
    FOR_EACH (original, o, c->originals, 2) {
        while (o->library_count)
            free(o->libraries[--o->library_count].path);
        free(o->libraries);
        free(o->named);
        free(o->file);
    }
    for (size_t side = 0; side < SIDE_COUNT; side++)
        free(c->roots[side]);
    free(c);
}
