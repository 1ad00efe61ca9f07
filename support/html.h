/* Writing HTML. Names come from files and plugins, so all text goes through put_xml. */
#pragma once

#include "support/escape.h"

/* Writes `markup`, with each %s replaced by its argument as by put_xml. No other % works. */
void html(FILE *page, const char *markup, ...) __attribute__((format(printf, 2, 3)));

extern const char html_style[];
