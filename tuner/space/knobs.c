#include "tuner/space/knobs.h"

#include <ctype.h>
#include <errno.h>

#include "support/list.h"

size_t identifier_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return isdigit((unsigned char)*text) ? 0 : length;
}

static bool read_integer(const char *text, int64_t *integer) {
    char *end;
    errno = 0;
    *integer = strtoll(text, &end, 0);
    return end > text && !*end && !errno;
}

static int64_t *read_integers(const char *const *values, size_t count) {
    int64_t *integers = allocate(count, sizeof *integers);
    for (size_t i = 0; i < count; i++)
        if (!read_integer(values[i], &integers[i])) {
            free(integers);
            return NULL;
        }
    return integers;
}

/* Integers come first, by what they mean, and then other words. */
static int compare_values(const void *a, const void *b) {
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    int64_t x, y;
    const bool has_x = read_integer(first, &x), has_y = read_integer(second, &y);
    if (has_x != has_y)
        return has_y - has_x;
    return has_x ? (x > y) - (x < y) : strcmp(first, second);
}

static char *check_values(const char *name, const char *const *values, size_t count) {
    if (!count)
        return format_text("the knob %s has no values", name);
    const char **sorted = memcpy(allocate(count, sizeof *sorted), values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_values);
    char *error = NULL;
    for (size_t i = 0; i < count && !error; i++)
        if (!*sorted[i])
            error = format_text("the knob %s has an empty value", name);
        else if (i && !compare_values(&sorted[i - 1], &sorted[i]))
            error = format_text("the knob %s has the value %s twice", name, sorted[i]);
    free(sorted);
    return error;
}

char *knobs_add(knob_list *knobs, const char *name, const char *const *values, size_t count) {
    if (!*name || name[identifier_length(name)])
        return format_text("\"%s\" cannot name a knob: it is not an identifier of C", name);
    if (knobs_find(knobs, name))
        return format_text("there are two knobs named %s", name);
    const setting_id stride = knobs_settings(knobs);
    if (count > UINT64_MAX / stride)
        return format_text("with %s the knobs have too many settings to number", name);
    char *error = check_values(name, values, count);
    if (error)
        return error;

    char **copies = allocate(count, sizeof *copies);
    for (size_t i = 0; i < count; i++)
        copies[i] = format_text("%s", values[i]);
    knobs->items = make_room(knobs->items, knobs->count, sizeof *knobs->items);
    knobs->items[knobs->count++] =
        (knob){format_text("%s", name), count, copies, read_integers(values, count), stride};
    return NULL;
}

void knobs_release(knob_list *knobs) {
    for (size_t i = 0; i < knobs->count; i++) {
        const knob *k = &knobs->items[i];
        for (size_t j = 0; j < k->count; j++)
            free(k->values[j]);
        free(k->values);
        free(k->integers);
        free(k->name);
    }
    free(knobs->items);
    *knobs = (knob_list){0};
}

setting_id knobs_settings(const knob_list *knobs) {
    if (!knobs->count)
        return 1;
    const knob *last = &knobs->items[knobs->count - 1];
    return last->stride * last->count;
}

const knob *knobs_find(const knob_list *knobs, const char *name) {
    for (size_t i = 0; i < knobs->count; i++)
        if (!strcmp(knobs->items[i].name, name))
            return &knobs->items[i];
    return NULL;
}

size_t knob_find_value(const knob *k, const char *value) {
    for (size_t i = 0; i < k->count; i++)
        if (!compare_values(&k->values[i], &value))
            return i;
    return SIZE_MAX;
}

char *setting_text(const knob_list *knobs, setting_id setting) {
    char *text = format_text("%s", "");
    for (size_t i = 0; i < knobs->count; i++) {
        const knob *k = &knobs->items[i];
        char *longer =
            format_text("%s%s%s=%s", text, i ? " " : "", k->name, knob_value(k, setting));
        free(text);
        text = longer;
    }
    return text;
}

int setting_compare(const void *a, const void *b) {
    const setting_id x = *(const setting_id *)a, y = *(const setting_id *)b;
    return (x > y) - (x < y);
}
