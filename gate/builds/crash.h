/* The builds under comparison may be broken. A crash in one becomes a message and EXIT_USAGE. */
#pragma once

/* Says what is being done, in words that follow "while". */
void crash_context(const char *format, ...) __attribute__((format(printf, 1, 2)));
