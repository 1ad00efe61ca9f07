#include "tuner/description/shapes.h"

#include <stdio.h>

void shapes_add(shape_list *list, elt_shape shape) {
    for (size_t i = 0; i < list->count; i++)
        if (elt_same_shape(&list->at[i], &shape))
            return;
    if (list->count < MAX_SHAPES)
        list->at[list->count++] = shape;
}

shape_name name_shape(const elt_shape *shape) {
    shape_name name = {""};
    for (size_t i = 0, length = 0; i < elt_shape_rank(shape); i++)
        length += (size_t)snprintf(name.text + length, sizeof name.text - length, "%s%zu",
                                   i ? "," : "", shape->size[i]);
    return name;
}

double shape_volume(const elt_shape *shape) {
    double volume = 1;
    for (size_t i = 0; i < elt_shape_rank(shape); i++)
        volume *= (double)shape->size[i];
    return volume;
}
