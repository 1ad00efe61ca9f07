/* Bookkeeping memory for the command, which has no better answer to a lack of it than to exit. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

/* Marks a pointer that is freed when its block ends, as jansson's json_auto_t does for JSON. */
#define SCOPED __attribute__((cleanup(free_scoped)))
static inline void free_scoped(const void *variable) { free(*(void *const *)variable); }

/* Zeroed, and never NULL. Release it with free. */
void *allocate(size_t count, size_t size) __attribute__((malloc, returns_nonnull));

/* As asprintf, and never NULL. */
char *format_text(const char *format, ...)
    __attribute__((malloc, returns_nonnull, format(printf, 1, 2)));

/* As open_memstream, and never NULL. */
FILE *open_text(char **text, size_t *bytes) __attribute__((returns_nonnull));
