#pragma once

#include <stddef.h>

/* The paths of a folder's *.json files, by name, with numbers in their order. Release each and the
 * array with free. If there is none, explains that with cli_error and returns NULL. */
char **list_result_files(const char *folder, size_t *count);
