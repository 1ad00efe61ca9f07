/* Checks what plugin.h lets a caller do with a kernel: any length, any alignment that suits the
 * dtype, in place, and scalar inputs. Results must keep their bits, and nothing else may change. */
#pragma once

#include "verify/checker.h"

/* The batch holds at least this many inputs. They are spoilt. */
enum { PLACEMENT_INPUTS = 2309 };
void check_placements(checker *c, random_source *source);

/* A kernel may take another path on long arrays. This fails a variant unless its results there have
 * the bits of short calls. The arrays grow to some millions of elements, as far as it is quick. */
void check_long_calls(const verification *t, size_t variant, verdict *found);
