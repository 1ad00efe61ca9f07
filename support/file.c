#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <linux/limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "support/json.h"
#include "support/memory.h"
#include "support/messages.h"

enum { TRY_EVERY_US = 10000, QUIET_TRIES = 300 }; /* for a lock that another process holds */

static bool cannot_write(const char *path, const char *reason) {
    cli_error("cannot write %s: %s", path, reason);
    return false;
}

/* A hidden file in the same folder, and so on the same file system. */
static char *sibling(const char *path, const char *suffix) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return format_text("%.*s.%s.%s", (int)(name - path), path, name, suffix);
}

/* Any user who may write in the folder must be able to take the lock, whoever made its file. */
static int open_lock(const char *path) {
    const int flags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    const mode_t mask = umask(0);
    int lock = open(path, O_RDWR | O_CREAT | flags, 0666);
    if (lock < 0 && errno == EACCES)
        lock = open(path, O_RDONLY | flags); /* which is enough for flock on a local disk */
    if (lock < 0 && errno == EACCES && unlink(path) == 0)
        lock = open(path, O_RDWR | O_CREAT | flags, 0666);
    umask(mask);
    return lock;
}

/* Some network file systems have no locks; there the rename is all the protection there is. */
static void wait_for_lock(int lock, const char *path) {
    for (int tries = 1; flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; tries++) {
        if (tries == QUIET_TRIES)
            cli_error("waiting for the process that holds %s", path);
        usleep(TRY_EVERY_US);
    }
}

/* Holders remove the lock file, so a lock counts only on the file that still has the name. Gives -1
 * if there is none to be had, and then the draft shows whether the folder can be written at all. */
static int take_lock(const char *path) {
    for (int lock; (lock = open_lock(path)) >= 0; close(lock)) {
        wait_for_lock(lock, path);
        struct stat held, named;
        if (fstat(lock, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino)
            return lock;
    }
    return -1;
}

/* Only root can give a file away, but its owner can give it to any of the owner's groups. */
static void copy_permissions(const char *original, int draft) {
    static const char acl_name[] = "system.posix_acl_access";
    struct stat info;
    if (stat(original, &info) != 0)
        return;
    SCOPED char *acl = allocate(XATTR_SIZE_MAX, 1);
    const ssize_t length = getxattr(original, acl_name, acl, XATTR_SIZE_MAX);
    if (length > 0)
        fsetxattr(draft, acl_name, acl, (size_t)length, 0);
    else
        fremovexattr(draft, acl_name); /* the folder's default */
    if (fchown(draft, info.st_uid, info.st_gid) != 0)
        (void)!fchown(draft, (uid_t)-1, info.st_gid);
    fchmod(draft, info.st_mode & ALLPERMS);
}

/* In a sticky folder such as /tmp, a rename may not replace another user's file. */
static bool is_sticky_against_us(const char *path, const struct stat *file) {
    SCOPED char *copy = format_text("%s", path);
    struct stat folder;
    const bool sticky = stat(dirname(copy), &folder) == 0 && folder.st_mode & S_ISVTX;
    const uid_t us = geteuid();
    return sticky && us != 0 && us != file->st_uid && us != folder.st_uid;
}

/* What a file is to hold: the text, or else the news as edited. */
typedef struct {
    const char *text;
    file_editor edit;
    json_t *news;
    bool rehearsal;
} change;

/* False with errno set. */
static bool write_draft(const char *draft, const char *original, const char *text,
                        json_t *document) {
    unlink(draft); /* what a killed writer left */
    FILE *file = fopen(draft, "wxe");
    if (!file)
        return false;
    copy_permissions(original, fileno(file));
    const bool written = (text ? fputs(text, file) >= 0 : json_write_lines(document, file)) &&
                         fflush(file) == 0 && fsync(fileno(file)) == 0;
    const int cause = errno;
    const bool closed = fclose(file) == 0;
    if (!written)
        errno = cause;
    return written && closed;
}

static bool rewrite(const char *path, change c) {
    json_auto_t *document = c.edit ? c.edit(path, c.news) : json_incref(c.news);
    if (!document && !c.text)
        return false;
    char suffix[32]; /* each user's own, as we may be unable to remove what another left */
    snprintf(suffix, sizeof suffix, "%u.new", geteuid());
    SCOPED char *draft = sibling(path, suffix);
    const bool fine =
        (write_draft(draft, path, c.text, document) && (c.rehearsal || !rename(draft, path))) ||
        cannot_write(path, strerror(errno));
    unlink(draft);
    return fine;
}

static bool rewrite_locked(const char *path, change c) {
    struct stat info;
    const bool exists = lstat(path, &info) == 0;
    if (exists && !S_ISREG(info.st_mode))
        return cannot_write(path, S_ISLNK(info.st_mode) ? "it is a link that leads to no file"
                                                        : "it is not a regular file");
    if (access(path, W_OK) != 0 && errno != ENOENT)
        return cannot_write(path, strerror(errno));
    if (exists && is_sticky_against_us(path, &info))
        return cannot_write(path, "it is another user's, and the folder's sticky bit protects it");
    SCOPED char *lock_path = sibling(path, "lock");
    const int lock = take_lock(lock_path);
    const bool fine = rewrite(path, c);
    if (lock >= 0) {
        unlink(lock_path);
        close(lock);
    }
    return fine;
}

static bool replace(const char *path, change c) {
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file sizes is an error like any other */
    char *target = realpath(path, NULL);
    const bool fine = rewrite_locked(target ? target : path, c);
    free(target);
    return fine;
}

bool file_replace(const char *path, file_editor edit, json_t *news) {
    return replace(path, (change){.edit = edit, .news = news});
}

bool file_replace_text(const char *path, const char *text) {
    return replace(path, (change){.text = text});
}

bool file_check_writable(const char *path) {
    return replace(path, (change){.text = "\n", .rehearsal = true});
}

bool file_write(const char *path, const void *contents, size_t bytes) {
    FILE *file = fopen(path, "we");
    const bool written = file && fwrite(contents, 1, bytes, file) == bytes;
    return (file && fclose(file) == 0 && written) || cannot_write(path, strerror(errno));
}

char *file_read(const char *path, size_t *bytes) {
    struct stat info;
    if (stat(path, &info) != 0)
        return NULL;
    errno = S_ISDIR(info.st_mode) ? EISDIR : EINVAL;
    FILE *file = S_ISREG(info.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return NULL;
    char *contents = allocate((size_t)info.st_size + 1, 1);
    const size_t length = fread(contents, 1, (size_t)info.st_size, file);
    if (ferror(file)) {
        free(contents);
        contents = NULL;
    }
    fclose(file);
    if (bytes)
        *bytes = length;
    return contents;
}

bool file_is_same(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

bool file_is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool file_make_folder(const char *path) {
    SCOPED char *folder = format_text("%s/", path);
    int cause = 0;
    for (char *slash = folder; !cause && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0)
            cause = errno == EEXIST ? ENOTDIR : errno;
        if (file_is_folder(folder))
            cause = 0;
        *slash = '/';
    }
    if (cause)
        cli_error("cannot make the folder %s: %s", path, strerror(cause));
    return !cause;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info, (void)kind, (void)place;
    remove(path);
    return 0;
}

void file_remove_tree(const char *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }
