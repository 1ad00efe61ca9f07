/* A tree that stands for the file system: a few folders are real, and all else in them is a link to
 * the original. Paths are absolute, with no links among their folders. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* An empty folder from which programs can run. It is removed when the command ends, even by
 * SIGKILL. */
typedef struct {
    char *path;
    pid_t remover;
    int lifeline;
} temporary_folder;

/* Explains a failure with cli_error. */
bool temporary_folder_make(temporary_folder *f);
void temporary_folder_remove(temporary_folder *f);

/* These fail with errno set. The first makes `root`, and real folders down to that of `path`. */
bool mirror_reach(const char *root, const char *path);
bool mirror_copy(const char *root, const char *path);
