/* The shapes and axes of reductions. */
#pragma once

#include <stdbool.h>

#include "elemtune/dlpack.h"

enum { ELT_MAX_DIMENSIONS = 64 }; /* of a reduction's input, so that a word can list its axes */

/* Sets a bit for each axis, counted from the last. NULL stands for all. */
elt_status elt_read_axes(const int32_t *axes, size_t count, int rank, uint64_t *set);

/* The shape that the tensors broadcast to. */
elt_status elt_broadcast_shape(const struct DLManagedTensor *const tensors[], int count,
                               int64_t shape[ELT_MAX_DIMENSIONS], int *rank);

/* Turns the shape of a reduction's input into that of its result. */
void elt_reduce_shape(elt_op op, uint64_t axes, bool keeps_dimensions, int64_t *shape, int *rank);
