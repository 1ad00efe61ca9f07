/* Stamps are hashes that an entry keeps, to tell whether what it was measured with has changed. */
#pragma once

#include <stddef.h>
#include <stdint.h>

uint32_t stamp_of(const void *data, size_t bytes);
