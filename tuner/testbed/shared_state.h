/* A variant has its own copy of its sources' variables. If the program can set one that the kernel
 * uses, the default sees that and a variant does not, and no check of results would show it. */
#pragma once

#include "tuner/description/description.h"

/* `object` is the path of the kernel's sources as one relocatable file, with a section for each
 * function and variable. False, after naming it, if there is such a variable. */
bool check_shared_state(const kernel_description *k, const char *object);
