/* What jansson leaves to its users. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Writes an object with a line for each member, and for each element of a member that is an array:
 * as small as compact JSON, yet easy to read and to diff. */
bool json_write_lines(json_t *object, FILE *file);

/* Skips white space, and byte-order marks, which jansson refuses. False at the end of the file. */
bool json_has_more(FILE *file);

/* The member, or "" unless it is a string. */
const char *json_text_at(const json_t *object, const char *key);

/* The member, or 0 unless it is a number. */
double json_number_at(const json_t *object, const char *key);

/* Puts every key, at any depth, in lower case. False if two then are the same, and one is lost. */
bool json_lower_keys(json_t *json);
#define JSON_KEY_TWICE "an object has a key twice, in different letter case"
