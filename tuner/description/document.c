#include "tuner/description/document.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/file.h"
#include "support/json.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/messages.h"

bool document_refuse(const document *d, const char *key, const char *format, ...) {
    char reason[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    cli_error("%s: \"%.64s\": %s", d->path, key, reason);
    return false;
}

static json_t *parse(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file || file_is_folder(path)) {
        cli_error("cannot read %s: %s", path, strerror(file ? EISDIR : errno));
        if (file)
            fclose(file);
        return NULL;
    }
    json_error_t error;
    json_has_more(file);
    json_t *json = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
    fclose(file);
    if (json_is_object(json))
        return json;
    cli_error("%s is not a kernel's description, which is a JSON object%s%s", path,
              json ? "" : ": ", json ? "" : error.text);
    json_decref(json);
    return NULL;
}

bool document_open(document *d, const char *path, const char *const keys[]) {
    *d = (document){path, json_object()};
    json_t *given = parse(path), *value;
    const char *key;
    bool fine = given != NULL;
    json_object_foreach(given, key, value) {
        const char *const *known = keys;
        while (*known && strcasecmp(key, *known) != 0)
            known++;
        if (fine && (!*known || json_object_get(d->json, *known)))
            fine = document_refuse(d, key, *known ? "it is given twice" : "there is no such key");
        if (fine)
            json_object_set(d->json, *known, value);
    }
    json_decref(given);
    return fine;
}

/* ---- Text ---- */

static bool is_line(const json_t *value) {
    const char *text = json_string_value(value);
    for (const char *c = text; c && *c; c++)
        if (iscntrl((unsigned char)*c))
            return false;
    return text && *text;
}

bool document_text(const document *d, const char *key, bool required, const char **text) {
    const json_t *value = json_object_get(d->json, key);
    if (!value)
        return !required || document_refuse(d, key, "it is needed");
    *text = json_string_value(value);
    return is_line(value) || document_refuse(d, key, "it must be a line of text");
}

bool document_texts(const document *d, const char *key, bool required, text_list *texts) {
    const json_t *value = json_object_get(d->json, key);
    const size_t count = json_is_array(value) ? json_array_size(value) : value != NULL;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (!is_line(item))
            return document_refuse(d, key, "it must be a list of lines of text");
        texts_add(texts, "%s", json_string_value(item));
    }
    return count > 0 || !required || document_refuse(d, key, "it is needed");
}

/* ---- Knobs ---- */

/* In C, 1.0 / 2 is not 1 / 2, so a real keeps its point. But a tool that has saved even the version
 * as a real has done so to every whole number. */
static void add_real(const document *d, text_list *values, double x) {
    char text[32];
    int digits = DBL_DIG;
    do
        snprintf(text, sizeof text, "%.*g", digits++, x);
    while (strtod(text, NULL) != x && digits <= DBL_DECIMAL_DIG);
    const bool needs_point =
        !strpbrk(text, ".e") && !json_is_real(json_object_get(d->json, "version"));
    texts_add(values, "%s%s", text, needs_point ? ".0" : "");
}

static bool add_value(const document *d, text_list *values, const json_t *value) {
    if (json_is_integer(value))
        texts_add(values, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        add_real(d, values, json_real_value(value));
    else if (is_line(value))
        texts_add(values, "%s", json_string_value(value));
    return json_is_number(value) || is_line(value);
}

/* Takes over the error, which may be NULL. */
static bool accept_unless(const document *d, const char *key, char *error) {
    const bool fine = !error || document_refuse(d, key, "%s", error);
    free(error);
    return fine;
}

static bool read_knob(const document *d, const char *name, const json_t *given, knob_list *knobs) {
    text_list values = {0};
    bool fine = json_is_array(given);
    for (size_t i = 0; fine && i < json_array_size(given); i++)
        fine = add_value(d, &values, json_array_get(given, i));
    fine = fine
               ? accept_unless(d, "knobs",
                               knobs_add(knobs, name, (const char *const *)values.at, values.count))
               : document_refuse(d, "knobs", "%s must have a list of numbers or words", name);
    texts_release(&values);
    return fine;
}

bool document_space(const document *d, knob_space *space) {
    json_t *knobs = json_object_get(d->json, "knobs"), *values;
    if (json_object_size(knobs) == 0)
        return document_refuse(d, "knobs", "it must be an object, such as {\"TILE\": [8, 16]}");
    const char *name;
    json_object_foreach(knobs, name, values) {
        if (!read_knob(d, name, values, &space->knobs))
            return false;
    }
    text_list constraints = {0};
    const char *blamed =
        knobs_settings(&space->knobs) > SPACE_MAX_SETTINGS ? "knobs" : "constraints";
    const bool fine =
        document_texts(d, "constraints", false, &constraints) &&
        accept_unless(d, blamed,
                      space_build(space, (const char *const *)constraints.at, constraints.count));
    texts_release(&constraints);
    return fine;
}

static size_t position_of(const document *d, const knob *k, const json_t *value) {
    text_list text = {0};
    const size_t position =
        add_value(d, &text, value) && text.at ? knob_find_value(k, *text.at) : SIZE_MAX;
    texts_release(&text);
    return position;
}

bool document_default(const document *d, const knob_space *space, setting_id *setting) {
    json_t *given = json_object_get(d->json, "default"), *value;
    const char *name;
    json_object_foreach(given, name, value) {
        if (!knobs_find(&space->knobs, name))
            return document_refuse(d, "default", "%s is not a knob", name);
    }
    *setting = 0;
    FOR_EACH (const knob, k, space->knobs.items, space->knobs.count) {
        if (!(value = json_object_get(given, k->name)))
            return document_refuse(
                d, "default", "it must give a value for each knob, and has none for %s", k->name);
        const size_t position = position_of(d, k, value);
        if (position == SIZE_MAX)
            return document_refuse(d, "default", "its %s is not among that knob's values", k->name);
        *setting = knob_turn(k, *setting, position);
    }
    return space_has(space, *setting) ||
           document_refuse(d, "default", "it does not meet the constraints");
}
