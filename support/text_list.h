/* Lists of strings, such as a command's arguments. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Starts as {0}. It owns its strings, and once it has any, a NULL follows them. */
typedef struct {
    char **at;
    size_t count;
} text_list;

void texts_add(text_list *list, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Adds copies of another list's, each with a prefix. */
void texts_add_all(text_list *list, const char *prefix, text_list more);
bool texts_have(text_list list, const char *text);
void texts_release(text_list *list);

#define FOR_EACH_TEXT(text, list) \
    for (char **text = (list).at; text && text < (list).at + (list).count && *text; text++)
