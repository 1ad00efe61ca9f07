#include "gate/programs/mirror.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/file.h"
#include "support/memory.h"
#include "support/messages.h"

enum { COPY_BYTES = 1 << 30 };

/* The pipe closes when the command and its children have ended. */
static _Noreturn void remove_when_closed(const char *path, const int ends[2]) {
    setsid();
    signal(SIGTERM, SIG_IGN);
    close(ends[1]);
    while (read(ends[0], &(char){0}, 1) < 0 && errno == EINTR)
        continue;
    file_remove_tree(path);
    _exit(EXIT_SUCCESS);
}

static char *make_in(const char *parent) {
    struct statvfs system;
    if (!parent || statvfs(parent, &system) != 0 || system.f_flag & ST_NOEXEC)
        return NULL;
    SCOPED char *path = format_text("%s/elemtune-XXXXXX", parent);
    return mkdtemp(path) ? realpath(path, NULL) : NULL;
}

bool temporary_folder_make(temporary_folder *f) {
    const char *const parents[] = {getenv("TMPDIR"), "/tmp", "."};
    *f = (temporary_folder){0};
    for (size_t i = 0; !f->path && i < sizeof parents / sizeof *parents; i++)
        f->path = make_in(parents[i]);
    if (!f->path) {
        cli_error("set TMPDIR to a folder where copies of the programs can be written and run");
        return false;
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || (f->remover = fork()) < 0)
        exit(cli_error("cannot start a process: %s", strerror(errno)));
    if (f->remover == 0)
        remove_when_closed(f->path, ends);
    close(ends[0]);
    f->lifeline = ends[1];
    return true;
}

void temporary_folder_remove(temporary_folder *f) {
    if (!f->path)
        return;
    close(f->lifeline);
    waitpid(f->remover, NULL, 0);
    free(f->path);
}

/* `folder` is "" for the top. One that may not be listed stays empty. */
static bool make_real(const char *root, const char *folder) {
    SCOPED char *ours = format_text("%s%s", root, folder);
    struct stat info;
    if (lstat(ours, &info) == 0 && S_ISDIR(info.st_mode))
        return true;
    unlink(ours);
    bool ok = mkdir(ours, 0700) == 0;
    DIR *entries = ok ? opendir(*folder ? folder : "/") : NULL;
    for (const struct dirent *each; ok && entries && (each = readdir(entries));) {
        SCOPED char *link = format_text("%s/%s", ours, each->d_name);
        ok = symlink(link + strlen(root), link) == 0 || errno == EEXIST; /* as for . and .. */
    }
    if (entries)
        closedir(entries);
    return ok;
}

bool mirror_reach(const char *root, const char *path) {
    for (const char *slash = path; slash; slash = strchr(slash + 1, '/')) {
        SCOPED char *folder = format_text("%.*s", (int)(slash - path), path);
        if (!make_real(root, folder))
            return false;
    }
    return true;
}

/* The new file is written while the old one still has its pages, so it cannot get the same. */
bool mirror_copy(const char *root, const char *path) {
    SCOPED char *target = format_text("%s%s", root, path), *draft = format_text("%s.new", root);
    const int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return false;
    const int to = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700);
    ssize_t sent = -1;
    while (to >= 0 && (sent = sendfile(to, from, NULL, COPY_BYTES)) > 0)
        continue;
    close(from);
    /* A rename over a file would make ext4 write the new one to the disk at once. */
    return to >= 0 && close(to) == 0 && sent == 0 && (unlink(target) == 0 || errno == ENOENT) &&
           rename(draft, target) == 0;
}
