#include "runtime/table/kernel_store.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/base/hash.h"
#include "runtime/base/loader.h"
#include "runtime/base/names.h"
#include "runtime/base/settings.h"
#include "runtime/table/locate.h"

/* ---- Files ---- */

static uint64_t on_this_machine(uint64_t key) {
    char machine[ELT_TABLE_NAME_SIZE];
    elt_table_file_name(&elt_get_settings()->fingerprint, machine);
    return elt_hash_bytes(key, machine, strlen(machine));
}

void elt_stored_name(uint64_t key, char name[ELT_STORED_NAME_SIZE]) {
    snprintf(name, ELT_STORED_NAME_SIZE, "%016" PRIx64 ".so", on_this_machine(key));
}

uint64_t elt_stored_seal(uint64_t key, const void *object, size_t bytes) {
    return elt_hash_bytes(on_this_machine(key), object, bytes);
}

const char *elt_why_untrusted(const struct stat *file_or_folder) {
    if (file_or_folder->st_uid != 0 && file_or_folder->st_uid != geteuid())
        return "neither this user nor root owns it";
    return file_or_folder->st_mode & (S_IWGRP | S_IWOTH) ? "others can write to it (chmod go-w)"
                                                         : NULL;
}

const char *elt_why_unfit(int file, uint64_t key) {
    static const char damaged[] = "it is damaged";
    struct stat info;
    uint64_t seal;
    if (fstat(file, &info) != 0 || !S_ISREG(info.st_mode))
        return "it is not a regular file";
    if (elt_why_untrusted(&info))
        return elt_why_untrusted(&info);
    if ((size_t)info.st_size <= sizeof seal)
        return damaged;
    char *contents = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (contents == MAP_FAILED)
        return strerror(errno);
    const size_t bytes = (size_t)info.st_size - sizeof seal;
    memcpy(&seal, contents + bytes, sizeof seal);
    const bool is_whole = seal == elt_stored_seal(key, contents, bytes);
    munmap(contents, (size_t)info.st_size);
    return is_whole ? NULL : damaged;
}

/* ---- Places ---- */

static bool is_turned_off(void) {
    const char *named = elt_get_settings()->kernels;
    return named && elt_same_name(named, "none");
}

/* `path` is a folder of tables or a file in one. */
static bool store_beside(const char *path, char folder[PATH_MAX]) {
    static const char tables[] = "elemtune/tables";
    const char *last = NULL;
    for (const char *at = path; (at = strstr(at, tables)); at++)
        last = at;
    const char *rest = last ? last + strlen(tables) : NULL;
    return rest && (!*rest || (*rest == '/' && !strchr(rest + 1, '/'))) &&
           snprintf(folder, PATH_MAX, "%.*selemtune/kernels", (int)(last - path), path) < PATH_MAX;
}

bool elt_store_for_table(const char *table, char folder[PATH_MAX]) {
    const char *named = elt_get_settings()->kernels;
    if (named)
        return !is_turned_off() && snprintf(folder, PATH_MAX, "%s", named) < PATH_MAX;
    char user[PATH_MAX];
    return (table && store_beside(table, folder)) ||
           (elt_user_table_folder(user, sizeof user) && store_beside(user, folder));
}

/* ---- Loading ---- */

typedef struct {
    uint64_t key;
    char name[ELT_STORED_NAME_SIZE], first_folder[PATH_MAX];
    elt_notes *notes;
    void *object;
} lookup;

/* The path leads through the open folder, so nobody can swap that after it was judged. */
static const char *load_from(lookup *l, int folder) {
    const int file = openat(folder, l->name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return errno == ELOOP ? "it is a link" : strerror(errno);
    const char *fault = elt_why_unfit(file, l->key);
    close(file);
    if (fault)
        return fault;
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d/%s", folder, l->name);
    l->object = elt_open_object(path);
    return l->object ? NULL : elt_last_error();
}

static void try_store(lookup *l, const char *path) {
    const int folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct stat info;
    if (folder < 0)
        return;
    const char *fault;
    const bool may_hold_it = fstatat(folder, l->name, &info, AT_SYMLINK_NOFOLLOW) == 0;
    if ((may_hold_it || errno != ENOENT) && fstat(folder, &info) == 0) {
        if ((fault = elt_why_untrusted(&info)))
            elt_note(l->notes, "passed over the kernel store %s: %s", path, fault);
        else if ((fault = load_from(l, folder)))
            elt_note(l->notes, "passed over %s/%s: %s", path, l->name, fault);
    }
    close(folder);
}

static void try_beside(void *state, const char *tables) {
    lookup *l = state;
    char folder[PATH_MAX];
    if (!l->object && store_beside(tables, folder) && strcmp(folder, l->first_folder) != 0)
        try_store(l, folder);
}

void *elt_load_stored(uint64_t key, const char *symbol, const char *table, elt_notes *notes) {
    if (getauxval(AT_SECURE) || is_turned_off()) {
        elt_note(notes, is_turned_off() ? "ELEMTUNE_KERNELS=none turns the kernel store off"
                                        : "a set-uid program loads nothing from the kernel store");
        return NULL;
    }
    lookup l = {.key = key, .notes = notes};
    elt_stored_name(key, l.name);
    if (elt_store_for_table(table, l.first_folder))
        try_store(&l, l.first_folder);
    if (!l.object && !elt_get_settings()->kernels)
        elt_visit_table_folders(try_beside, &l);
    void *address = l.object ? dlsym(l.object, symbol) : NULL;
    if (!address)
        elt_note(notes, "no usable %s in the kernel store %s", l.name, l.first_folder);
    return address;
}
