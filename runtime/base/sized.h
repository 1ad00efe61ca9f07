/* The public structs that start with their size. */
#pragma once

#include "elemtune.h"

/* Fails on a null pointer, and on a struct whose size is unset or that of another release. */
#define ELT_CHECK_SIZE(type, given) elt_check_size(#type, given, sizeof(type))
elt_status elt_check_size(const char *type, const void *given, size_t size);
