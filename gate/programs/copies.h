/* Fresh copies of the sides' programs.
 *
 * Two files with the same bytes can differ steadily in speed by several percent, through the pages
 * of memory that hold them or the length of their paths. So each round runs new copies, at new
 * paths, of each program and of the libraries that the other does not load.
 *
 * A copy lies in a temporary tree that mirrors its whole path. All else in those folders is a link
 * to the original, so the program finds what lies beside or above it. */
#pragma once

#include "support/random.h"

typedef struct copies copies;

/* It gives NULL after a failure, which it explains with cli_error. The trees go however the command
 * ends. */
copies *copies_open(const char *base, const char *head);
void copies_close(copies *c);

/* Each side gets new ones before it next runs. */
void copies_expire(copies *c);

/* Gives the path to run for a side, and its LD_LIBRARY_PATH, which may be empty; or fails likewise.
 * Release both with free. */
char *copies_locate(copies *c, size_t side, random_source *random, char **library_path);
