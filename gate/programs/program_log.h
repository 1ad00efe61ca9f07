/* The standard error of a Google Benchmark program. With LOG_FLAG, it tells which benchmark runs.
 */
#pragma once

#define LOG_FLAG "--v=2"

/* `log` is a descriptor of a file that is appended to. Release the results with free. */

/* " in NAME", " after NAME", or "" if no benchmark has started. */
char *log_place(int log);

/* The last line that the program itself wrote since that benchmark started, or "". */
char *log_last_words(int log);

/* Keeps the log of a talkative program from filling the memory. Its place stays known. */
void log_trim(int log);
