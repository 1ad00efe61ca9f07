#pragma once

#include <stdbool.h>

/* Seconds since 1970, from a date as any version of Google Benchmark writes it; or NaN. One without
 * a time zone is taken as UTC. */
double parse_date(const char *text);

/* The day in UTC, and the minute too if that is wanted. */
enum { DATE_TEXT_SIZE = 32 };
void format_date(char text[DATE_TEXT_SIZE], double date, bool with_minute);
