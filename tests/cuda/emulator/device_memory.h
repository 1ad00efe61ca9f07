/* The emulated GPUs' memory, which is the heap, so that the sanitizers see every access. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* NULL if there is none. */
void *allocate_device_memory(size_t bytes);
void free_device_memory(void *memory);

/* Whether all of these bytes lie in one allocation. */
bool is_device_memory(const void *start, size_t bytes);
