/* Finds the rows on which HEAD is less accurate than BASE. */
#pragma once

#include "gate/builds/rows.h"

/* Those that left their bound, or whose largest error grew by more than `slack` ULPs. */
void compare_accuracy(const library libs[2], row_list list, double slack, comparison *c);
