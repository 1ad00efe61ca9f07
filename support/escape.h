/* Writes text from outside so that it stays text, whatever bytes it holds. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* The length of the character that `text` starts with, or 0 if that is not UTF-8. */
size_t utf8_length(const char *text);

/* A copy in valid UTF-8, with control characters spelt as \xNN. Release it with free. */
char *printable(const char *text);

/* Overwrites with '?' the bytes that `printable` would spell out, for short messages. */
char *make_plain(char *text);

void put_printable(FILE *to, const char *text);

/* As a code span that is safe in a table's cell: no markup, link or mention comes alive there. */
void put_markdown_code(FILE *to, const char *text);

/* Safe in content and in a quoted attribute. */
void put_xml(FILE *to, const char *text);

/* For JSON, which has no place for other bytes than UTF-8, or for numbers that are not finite. */
json_t *text_or_null(const char *text);
json_t *number_or_null(double x);

/* Also releases the document. */
void put_json(FILE *to, json_t *document);
