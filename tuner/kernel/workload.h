/* The shapes at which a program called a kernel. */
#pragma once

#include "tuner/description/description.h"
#include "tuner/store/recording.h"

/* Those with the most work, which is their calls times their volume. False, after saying why, if
 * there are none. `path` is the recording's. */
bool workload_shapes(const recording *r, const char *path, const kernel_description *kernel,
                     shape_list *shapes);
