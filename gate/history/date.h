#pragma once

/* Seconds since 1970, from a date as any version of Google Benchmark writes it; or NaN. One without
 * a time zone is taken as UTC. */
double parse_date(const char *text);
