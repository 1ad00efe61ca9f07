/* Writes a program's parts out as C, in the words of variants/formula. Only numbers and the names
 * of built-in ops go into it, and nothing of the formula's text. */
#pragma once

#include <stdio.h>

#include "tuner/formulas/parts.h"

/* The start of a unit: its lanes, and the math of all steps that it can hold. */
void write_unit_head(FILE *to, const elt_expr *e, unit_kind unit);

/* Defines the part, and of its loops the one that settles. */
void write_part(FILE *to, const elt_expr *e, part_range part, const char *name);
