/* A judged history, for people (listing.c and page.c) and for programs (record.c). */
#pragma once

#include <stdio.h>

#include "gate/history/judging.h"

void write_history_text(FILE *to, const history *h);
void write_history_html(FILE *to, const history *h);
void write_history_json(FILE *to, const history *h);

/* The words that the listing and the page share. `put` writes text from outside. */
typedef void text_writer(FILE *to, const char *text);
void put_history_tally(FILE *to, const history *h);
void put_series_summary(FILE *to, const history *h, const series *s);
void put_series_events(FILE *to, const history *h, const series *s, const char *before,
                       text_writer *put);
void put_machines(FILE *to, const history *h, const char *before, text_writer *put);
