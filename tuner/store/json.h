/* What jansson leaves to its users. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Writes an object with a line for each member, and for each element of a member that is an array:
 * as small as compact JSON, yet easy to read and to diff. */
bool json_write_lines(json_t *object, FILE *file);

/* A copy in which every key, at any depth, is in lower case. */
json_t *json_lower_keys(json_t *json);
