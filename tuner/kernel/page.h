/* A kernel's tuning as one HTML page: each shape's gain, the search's progress, which knobs
 * mattered, and the settings that were left out. */
#pragma once

#include "tuner/kernel/journal.h"

/* `rows` are those of the kernel's entry, in the order of the journal's shapes. Free the result. */
char *kernel_page(const journal *j, const json_t *rows, const char *machine_name);
