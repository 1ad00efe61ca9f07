#include "tuner/compile/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "runtime/table/kernel_store.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/messages.h"

enum { UNUSED_DAYS = 14, DAY = 24 * 60 * 60 }; /* after which a file leaves the cache */

/* ---- Sealed files ---- */

static char *path_in(const char *folder, uint64_t key) {
    char name[ELT_STORED_NAME_SIZE];
    elt_stored_name(key, name);
    return format_text("%s/%s", folder, name);
}

/* The cache needs no fsync, since a file that a crash has damaged is only made again. */
static bool write_sealed(const char *path, uint64_t key, const char *object, size_t bytes,
                         bool must_last) {
    SCOPED char *draft = format_text("%s.XXXXXX", path);
    const int descriptor = mkostemp(draft, O_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    const uint64_t seal = elt_stored_seal(key, object, bytes);
    const mode_t mask = umask(0);
    umask(mask);
    const bool fine = file && fwrite(object, 1, bytes, file) == bytes &&
                      fwrite(&seal, sizeof seal, 1, file) == 1 && fflush(file) == 0 &&
                      fchmod(descriptor, 0644 & ~mask) == 0 &&
                      (!must_last || fsync(descriptor) == 0) && rename(draft, path) == 0;
    if (!fine) {
        cli_error("cannot write %s: %s", path, strerror(errno));
        unlink(draft);
    }
    if (file)
        fclose(file);
    return fine;
}

static char *read_or_complain(const char *path, size_t *bytes) {
    char *contents = file_read(path, bytes);
    if (!contents)
        cli_error("cannot read %s: %s", path, strerror(errno));
    return contents;
}

/* Code is loaded from it, so it must be such that nobody else can put any there. */
static bool make_trusted_folder(const char *path, const char *purpose) {
    const mode_t mask = umask(0);
    umask(mask | S_IWGRP | S_IWOTH);
    const bool exists = file_make_folder(path);
    umask(mask);
    struct stat info;
    if (!exists || stat(path, &info) != 0)
        return false;
    const char *fault = elt_why_untrusted(&info);
    if (!fault && access(path, W_OK) != 0)
        fault = strerror(errno);
    if (fault)
        cli_error("%s cannot be %s: %s", path, purpose, fault);
    return !fault;
}

/* ---- The cache ---- */

static void forget_unused(const char *folder) {
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        SCOPED char *path = format_text("%s/%s", folder, entry->d_name);
        struct stat info;
        if (*entry->d_name != '.' && lstat(path, &info) == 0 &&
            time(NULL) - info.st_mtime > UNUSED_DAYS * DAY)
            file_remove_tree(path);
    }
    if (listing)
        closedir(listing);
}

/* A batch job or a container may have no home that it can write to. */
static char *cache_path(void) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache == '/')
        return format_text("%s/elemtune/compiled", cache);
    if (home && *home == '/' && access(home, W_OK) == 0)
        return format_text("%s/.cache/elemtune/compiled", home);
    return format_text(P_tmpdir "/elemtune-compiled-%u", geteuid());
}

/* NULL if there can be none. */
static const char *cache_folder(void) {
    static char *folder;
    static bool is_usable;
    if (!folder) {
        folder = cache_path();
        struct stat info;
        is_usable = make_trusted_folder(folder, "the cache of compiled code");
        if (is_usable && lstat(folder, &info) == 0 && S_ISLNK(info.st_mode))
            is_usable = !cli_error("the cache %s is a link: set XDG_CACHE_HOME instead", folder);
        if (is_usable)
            forget_unused(folder);
    }
    return is_usable ? folder : NULL;
}

char *cache_find(uint64_t key) {
    char *path = cache_folder() ? path_in(cache_folder(), key) : NULL;
    const int file = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file >= 0 && !elt_why_unfit(file, key)) {
        futimens(file, NULL);
    } else {
        free(path);
        path = NULL;
    }
    if (file >= 0)
        close(file);
    return path;
}

char *cache_add(uint64_t key, const char *compiled) {
    size_t bytes;
    char *object = read_or_complain(compiled, &bytes), *path = path_in(cache_folder(), key);
    if (!object || !write_sealed(path, key, object, bytes, false)) {
        free(path);
        path = NULL;
    }
    free(object);
    return path;
}

char *cache_make_scratch(void) {
    if (!cache_folder())
        return NULL;
    char *scratch = format_text("%s/scratch.XXXXXX", cache_folder());
    if (mkdtemp(scratch))
        return scratch;
    cli_error("cannot write in %s: %s", cache_folder(), strerror(errno));
    free(scratch);
    return NULL;
}

void cache_remove_scratch(const char *scratch) { file_remove_tree(scratch); }

/* ---- The store ---- */

char *kernel_store_open(const char *table) {
    char folder[PATH_MAX];
    if (!elt_store_for_table(table, folder)) {
        cli_error("there is no kernel store to keep compiled code in: set ELEMTUNE_KERNELS to a "
                  "folder");
        return NULL;
    }
    return make_trusted_folder(folder, "the kernel store") ? format_text("%s", folder) : NULL;
}

bool kernel_store_publish(const char *store, uint64_t key, const char *cached) {
    size_t bytes;
    SCOPED char *sealed = read_or_complain(cached, &bytes), *path = path_in(store, key);
    const bool fine =
        sealed && bytes > sizeof key && write_sealed(path, key, sealed, bytes - sizeof key, true);
    return fine;
}
