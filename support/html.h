/* Writing HTML. Names come from files and plugins, so all text goes through html_text. */
#pragma once

#include <stdio.h>

/* Safe between tags and within a quoted attribute. */
void html_text(FILE *page, const char *text);

/* Writes `markup`, with each %s replaced by its argument as html_text. It knows no other % form. */
void html(FILE *page, const char *markup, ...) __attribute__((format(printf, 2, 3)));

extern const char html_style[];
