/* Shapes as people write them: "1024,768". */
#pragma once

#include "runtime/table/shape.h"

enum { MAX_SHAPES = 64 }; /* that are tuned together */

typedef struct {
    size_t count;
    elt_shape at[MAX_SHAPES];
} shape_list;

/* Does nothing if the list has the shape, or is full. */
void shapes_add(shape_list *list, elt_shape shape);

typedef struct {
    char text[ELT_MAX_SIZES * 21];
} shape_name;
shape_name name_shape(const elt_shape *shape);

/* The product of its sizes, which stands for a call's work until that has been timed. */
double shape_volume(const elt_shape *shape);
