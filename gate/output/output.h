/* A finished comparison, for people (tables.c) and for programs (records.c). */
#pragma once

#include <stdio.h>

#include "gate/verdict/comparison.h"

/* In a long comparison, the two tables leave out most rows that stayed the same. */
void write_text(FILE *to, const comparison *c);
void write_markdown(FILE *to, const comparison *c);

void write_json(FILE *to, const comparison *c);
void write_junit(FILE *to, const comparison *c);

/* With four digits and a unit that suits it. */
enum { TIME_TEXT_SIZE = 24 };
void format_time(char text[TIME_TEXT_SIZE], double ns);
