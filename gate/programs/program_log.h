/* The standard error of a Google Benchmark program. With LOG_FLAG, it tells which benchmark runs.
 */
#pragma once

#include <stddef.h>

#define LOG_FLAG "--v=2"

/* A file for what a program writes. It is in memory, so that nothing is left on a disk however the
 * command ends. */
int log_open(void);
size_t log_size(int log);

/* `log` is a descriptor of a file that is appended to. Release the results with free. */

/* " in NAME", " after NAME", or "" if no benchmark has started. */
char *log_place(int log);

/* The last line that the program itself wrote since that benchmark started, or "". */
char *log_last_words(int log);

/* Keeps the log of a talkative program from filling the memory. Its place stays known. */
void log_trim(int log);
