#include "runtime/table/shape.h"

#include <math.h>

json_t *elt_shape_json(const elt_shape *shape) {
    json_t *sizes = json_array();
    for (size_t i = 0; i < elt_shape_rank(shape); i++)
        json_array_append_new(sizes, json_integer((json_int_t)shape->size[i]));
    return sizes;
}

bool elt_shape_from_json(const json_t *json, elt_shape *shape) {
    const size_t rank = json_array_size(json);
    *shape = (elt_shape){0};
    for (size_t i = 0; i < rank; i++) {
        const double size = json_number_value(json_array_get(json, i));
        if (i == ELT_MAX_SIZES || size < 1 || size > ELT_LARGEST_SIZE || size != floor(size))
            return false;
        shape->size[i] = (size_t)size;
    }
    return rank > 0;
}
