#include "tuner/report/curves.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/json.h"
#include "support/list.h"

/* The N of OP/DTYPE/VARIANT/N, or 0 for a timing of the thread search. */
static double size_in(const json_t *row, char variant[ELT_MAX_NAME + 1]) {
    const char *name = json_text_at(row, "name");
    int rest = 0;
    if (sscanf(name, "%*[^/]/%*[^/]/%63[^/]/%n", variant, &rest) != 1 || rest == 0 ||
        strstr(name + rest, "/cold"))
        return 0;
    return strtod(name + rest, NULL);
}

static const char *key_of(const char *variant, char key[ELT_MAX_NAME + 1]) {
    snprintf(key, ELT_MAX_NAME + 1, "%s", variant);
    for (char *c = key; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return key;
}

static json_t *member_or_new(json_t *object, const char *key, json_t *(*make)(void)) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, make());
    return json_object_get(object, key);
}

json_t *rows_by_label(const json_t *measurements) {
    json_t *groups = json_object(), *row;
    size_t i;
    json_array_foreach(json_object_get(measurements, "benchmarks"), i, row) {
        char variant[ELT_MAX_NAME + 1], key[ELT_MAX_NAME + 1];
        if (size_in(row, variant) == 0)
            continue;
        json_t *group = member_or_new(groups, json_text_at(row, "label"), json_object);
        json_array_append(member_or_new(group, key_of(variant, key), json_array), row);
    }
    return groups;
}

static int by_size(const void *left, const void *right) {
    const double a = ((const point *)left)->n, b = ((const point *)right)->n;
    return (a > b) - (a < b);
}

curve curve_of(const json_t *group, const char *variant) {
    char name[ELT_MAX_NAME + 1];
    const json_t *rows = json_object_get(group, key_of(variant, name));
    curve c = {0};
    for (size_t i = 0; i < json_array_size(rows) && c.count < MAX_LENGTHS; i++) {
        const json_t *row = json_array_get(rows, i);
        const point p = {size_in(row, name), json_number_at(row, "bytes_per_second") * 1e-9};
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
    FOR_EACH (const point, p, c->points, c->count) {
        const double octaves = fabs(log2(p->n / n));
        if (octaves <= nearest) {
            nearest = octaves;
            speed = p->speed;
        }
    }
    return speed;
}
