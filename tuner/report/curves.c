#include "tuner/report/curves.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "tuner/store/json.h"

json_t *rows_by_label(const json_t *measurements) {
    json_t *groups = json_object(), *row;
    size_t i;
    json_array_foreach(json_object_get(measurements, "benchmarks"), i, row) {
        const char *label = json_text_at(row, "label");
        if (!json_object_get(groups, label))
            json_object_set_new(groups, label, json_array());
        json_array_append(json_object_get(groups, label), row);
    }
    return groups;
}

/* The N of OP/DTYPE/VARIANT/N, or 0 for another variant or a timing of the thread search. */
static double size_in(const char *name, const char *variant) {
    char found[ELT_MAX_NAME + 1];
    int rest = 0;
    if (sscanf(name, "%*[^/]/%*[^/]/%63[^/]/%n", found, &rest) != 1 || rest == 0 ||
        (variant && strcasecmp(found, variant) != 0) || strstr(name + rest, "/cold"))
        return 0;
    return strtod(name + rest, NULL);
}

static int by_size(const void *left, const void *right) {
    const double a = ((const point *)left)->n, b = ((const point *)right)->n;
    return (a > b) - (a < b);
}

curve curve_of(const json_t *rows, const char *variant) {
    curve c = {0};
    for (size_t i = 0; i < json_array_size(rows) && c.count < MAX_RUNGS; i++) {
        const json_t *row = json_array_get(rows, i);
        const point p = {size_in(json_text_at(row, "name"), variant),
                         json_number_at(row, "bytes_per_second") * 1e-9};
        if (p.n >= 1 && p.n <= 0x1p53 && p.speed > 1e-9 && p.speed < 1e9)
            c.points[c.count++] = p;
    }
    qsort(c.points, c.count, sizeof *c.points, by_size);
    return c;
}

double curve_peak(const curve *c) {
    double peak = 0;
    for (size_t i = 0; i < c->count; i++)
        peak = fmax(peak, c->points[i].speed);
    return peak;
}

double curve_near(const curve *c, double n) {
    double speed = 0, nearest = INFINITY;
    for (const point *p = c->points; p < c->points + c->count; p++) {
        const double octaves = fabs(log2(p->n / n));
        if (octaves <= nearest) {
            nearest = octaves;
            speed = p->speed;
        }
    }
    return speed;
}
