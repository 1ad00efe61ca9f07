/* Knobs, their values, and the numbers of their settings. A setting gives each knob one value. Its
 * number has a digit for each knob, which is the position of that value in the knob's list. The
 * first knob's digit is the lowest. Functions that return `char *` give NULL for success, and
 * otherwise a message to release with free. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t setting_id;

typedef struct {
    char *name;
    size_t count;
    char **values;     /* as the user wrote them */
    int64_t *integers; /* what C makes of them, or NULL unless all are integers */
    setting_id stride; /* what one step along the values adds to a setting's number */
} knob;

/* Starts as {0}. */
typedef struct {
    knob *items;
    size_t count;
} knob_list;

/* Copies the name, which must be an identifier of C, and the values, which must all differ. */
char *knobs_add(knob_list *knobs, const char *name, const char *const *values, size_t count);
void knobs_release(knob_list *knobs);

/* How many settings there are, before any constraint. */
setting_id knobs_settings(const knob_list *knobs);

/* NULL if there is none of that name. */
const knob *knobs_find(const knob_list *knobs, const char *name);

/* The position of a value, or SIZE_MAX. Integers match by what they mean, so 0x10 finds 16. A
 * setting's number is the sum of position times stride over its knobs. */
size_t knob_find_value(const knob *k, const char *value);

static inline size_t knob_position(const knob *k, setting_id setting) {
    return setting / k->stride % k->count;
}

static inline const char *knob_value(const knob *k, setting_id setting) {
    return k->values[knob_position(k, setting)];
}

/* The same setting, but for this knob. */
static inline setting_id knob_turn(const knob *k, setting_id setting, size_t position) {
    return setting - knob_position(k, setting) * k->stride + position * k->stride;
}

/* As in "TILE=16 ORDER=0". Release it with free. */
char *setting_text(const knob_list *knobs, setting_id setting);

/* The order of settings, for qsort and bsearch. */
int setting_compare(const void *a, const void *b);

/* The length of the identifier of C that `text` starts with, or 0. */
size_t identifier_length(const char *text);
