#include "support/json.h"

#include <ctype.h>
#include <string.h>

#include "support/memory.h"

static bool write_compact(const json_t *value, FILE *file) {
    return json_dumpf(value, file, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(6)) == 0;
}

static bool write_value(const json_t *value, FILE *file) {
    if (json_array_size(value) == 0)
        return write_compact(value, file);
    bool fine = true;
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i ? ",\n" : "[\n", file);
        fine &= write_compact(json_array_get(value, i), file);
    }
    fputs("\n]", file);
    return fine;
}

bool json_write_lines(json_t *object, FILE *file) {
    const char *key, *separator = "\n";
    json_t *value;
    bool fine = true;
    fputc('{', file);
    json_object_foreach(object, key, value) {
        json_auto_t *name = json_string(key);
        fputs(separator, file);
        fine &= write_compact(name, file);
        fputs(": ", file);
        fine &= write_value(value, file);
        separator = ",\n";
    }
    fputs("\n}\n", file);
    return fine && !ferror(file);
}

bool json_has_more(FILE *file) {
    int c;
    do
        c = fgetc(file);
    while (isspace(c) || c == 0xef || c == 0xbb || c == 0xbf);
    return ungetc(c, file) != EOF;
}

const char *json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double json_number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static bool has_capital_key(json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (strpbrk(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
            return true;
    }
    return false;
}

static bool lower_own_keys(json_t *object) {
    json_auto_t *before = json_copy(object);
    json_t *value;
    const char *key;
    json_object_clear(object);
    json_object_foreach(before, key, value) {
        SCOPED char *lower = format_text("%s", key);
        for (char *c = lower; *c; c++)
            *c = (char)tolower((unsigned char)*c);
        json_object_set(object, lower, value);
    }
    return json_object_size(object) == json_object_size(before);
}

bool json_lower_keys(json_t *json) {
    bool fine = !has_capital_key(json) || lower_own_keys(json);
    for (size_t i = 0; i < json_array_size(json); i++)
        fine &= json_lower_keys(json_array_get(json, i));
    const char *key;
    json_t *value;
    json_object_foreach(json, key, value) { fine &= json_lower_keys(value); }
    return fine;
}
