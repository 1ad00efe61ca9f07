#include "tuner/kernel/workload.h"

#include <strings.h>

#include "support/json.h"
#include "support/memory.h"
#include "support/messages.h"

enum { MOST_RECORDED_SHAPES = 16 };

typedef struct {
    elt_shape shape;
    double work;
} usage_row;

static int by_shape(const void *a, const void *b) { return memcmp(a, b, sizeof(elt_shape)); }

static int most_work_first(const void *left, const void *right) {
    const usage_row *a = left, *b = right;
    return a->work != b->work ? (a->work < b->work) - (a->work > b->work) : by_shape(a, b);
}

/* Gives how many rows are left. */
static size_t sum_equal_shapes(usage_row *rows, size_t count) {
    qsort(rows, count, sizeof *rows, by_shape);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept > 0 && elt_same_shape(&rows[kept - 1].shape, &rows[i].shape))
            rows[kept - 1].work += rows[i].work;
        else
            rows[kept++] = rows[i];
    return kept;
}

bool workload_shapes(const recording *r, const char *path, const kernel_description *kernel,
                     shape_list *shapes) {
    SCOPED usage_row *rows = allocate(json_array_size(r->kernel_calls) + 1, sizeof *rows);
    size_t count = 0, i;
    json_t *row;
    json_array_foreach(r->kernel_calls, i, row) {
        usage_row *u = &rows[count];
        if (strcasecmp(json_text_at(row, "kernel"), kernel->name) != 0)
            continue;
        if (!elt_shape_from_json(json_object_get(row, "shape"), &u->shape) ||
            elt_shape_rank(&u->shape) != kernel->sizes.count) {
            cli_error("%s: each \"shape\" of %s must have %zu sizes", path, kernel->name,
                      kernel->sizes.count);
            return false;
        }
        u->work = json_number_at(row, "calls") * shape_volume(&u->shape);
        count++;
    }
    count = sum_equal_shapes(rows, count);
    qsort(rows, count, sizeof *rows, most_work_first);
    *shapes = (shape_list){0};
    for (i = 0; i < count && i < MOST_RECORDED_SHAPES; i++)
        shapes_add(shapes, rows[i].shape);
    if (count == 0)
        cli_error("%s has no call of %s_for", path, kernel->name);
    if (count > shapes->count)
        fprintf(stderr, "The workload has %zu shapes, and the %zu with the most work are tuned.\n",
                count, shapes->count);
    return count > 0;
}
