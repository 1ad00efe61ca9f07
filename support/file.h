/* Replaces files so that a kill, a full disk or a second writer never damages them. Functions
 * that fail have said why on stderr. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Gives the new contents, usually from the old ones; or says why not and gives NULL. */
typedef json_t *(*file_editor)(const char *path, json_t *news);

/* Takes a lock, asks `edit`, writes beside the file and renames. Links are followed. The mode
 * and the ACL are kept, and so are the owner and group as far as this user may set them. Without an
 * editor the contents are `news`. */
bool file_replace(const char *path, file_editor edit, json_t *news);
bool file_replace_text(const char *path, const char *text);

/* Goes through the same steps but the last, so that no work is done for a file that cannot be. */
bool file_check_writable(const char *path);

/* For a file that nobody else uses yet. */
bool file_write(const char *path, const void *contents, size_t bytes);

/* All of a regular file and then a 0, to release with free; or NULL with errno set, and nothing
 * said. `bytes` may be NULL. */
char *file_read(const char *path, size_t *bytes);

bool file_is_folder(const char *path);
bool file_is_same(const char *a, const char *b);

/* As mkdir -p. */
bool file_make_folder(const char *path);

/* As rm -rf: it follows no link, and says nothing of a failure. */
void file_remove_tree(const char *path);
