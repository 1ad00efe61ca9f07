#include "tuner/description/description.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/json.h"
#include "support/list.h"

#define DESCRIPTION_FORMAT "elemtune-kernel"
enum { DESCRIPTION_VERSION = 1, LONGEST_NAME = 100 };

static const struct {
    const char *extension;
    language language;
} extensions[] = {{".c", LANGUAGE_C},     {".cc", LANGUAGE_CXX},  {".cu", LANGUAGE_CUDA},
                  {".cpp", LANGUAGE_CXX}, {".cxx", LANGUAGE_CXX}, {".c++", LANGUAGE_CXX},
                  {".C", LANGUAGE_CXX}};

language language_of(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < sizeof extensions / sizeof *extensions; i++)
        if (strcmp(dot, extensions[i].extension) == 0)
            return extensions[i].language;
    return LANGUAGE_NONE;
}

const char *language_extension(language l) { return extensions[l].extension; }

static bool read_format(const document *d) {
    if (strcasecmp(json_text_at(d->json, "format"), DESCRIPTION_FORMAT) != 0)
        return document_refuse(d, "format", "it must be \"" DESCRIPTION_FORMAT "\"");
    return json_number_at(d->json, "version") == DESCRIPTION_VERSION ||
           document_refuse(d, "version", "this elemtune reads version %d", DESCRIPTION_VERSION);
}

/* Names go into generated source. NULL passes. */
static bool check_identifier(const document *d, const char *key, const char *name) {
    return !name || (!name[identifier_length(name)] && strlen(name) <= LONGEST_NAME) ||
           document_refuse(d, key, "'%s' is not an identifier of C, of at most %d characters", name,
                           LONGEST_NAME);
}

static bool read_names(kernel_description *k) {
    const document *d = &k->document;
    if (!document_text(d, "name", true, &k->name) || !check_identifier(d, "name", k->name) ||
        !document_text(d, "reference", false, &k->reference) ||
        !check_identifier(d, "reference", k->reference) ||
        !document_texts(d, "sizes", true, &k->sizes))
        return false;
    for (size_t i = 0; i < k->sizes.count; i++) {
        if (!check_identifier(d, "sizes", k->sizes.at[i]))
            return false;
        if (texts_have((text_list){k->sizes.at, i}, k->sizes.at[i]))
            return document_refuse(d, "sizes", "%s is there twice", k->sizes.at[i]);
    }
    return k->sizes.count <= ELT_MAX_SIZES ||
           document_refuse(d, "sizes", "there are %zu, and the limit is %d", k->sizes.count,
                           ELT_MAX_SIZES);
}

static bool read_shapes(kernel_description *k) {
    const document *d = &k->document;
    const json_t *shapes = json_object_get(d->json, "shapes");
    if (shapes && (!json_is_array(shapes) || json_array_size(shapes) > MAX_SHAPES))
        return document_refuse(d, "shapes", "it must be a list of at most %d shapes", MAX_SHAPES);
    for (size_t i = 0; i < json_array_size(shapes); i++) {
        elt_shape shape;
        if (!elt_shape_from_json(json_array_get(shapes, i), &shape) ||
            elt_shape_rank(&shape) != k->sizes.count)
            return document_refuse(d, "shapes",
                                   "shape %zu must have a whole number of 1 or more for each of "
                                   "the %zu sizes",
                                   i + 1, k->sizes.count);
        shapes_add(&k->shapes, shape);
    }
    return true;
}

static bool read_one_path(const document *d, const char *key, text_list *path) {
    return document_texts(d, key, true, path) &&
           (path->count == 1 || document_refuse(d, key, "it must be one file"));
}

static bool read_sources(kernel_description *k) {
    static const char kinds[] = "a .c, .cc, .cpp, .cxx or .cu file";
    const document *d = &k->document;
    if (!document_texts(d, "source", true, &k->sources) ||
        !read_one_path(d, "header", &k->header) || !read_one_path(d, "harness", &k->harness))
        return false;
    k->language = language_of(*k->sources.at);
    FOR_EACH_TEXT(source, k->sources) {
        if (language_of(*source) == LANGUAGE_NONE)
            return document_refuse(d, "source", "%s is not %s", *source, kinds);
        if (language_of(*source) != k->language)
            return document_refuse(d, "source",
                                   "%s is in another language than %s: make it a library", *source,
                                   *k->sources.at);
    }
    const language of_harness = language_of(*k->harness.at);
    if (of_harness == LANGUAGE_CUDA && k->language != LANGUAGE_CUDA)
        return document_refuse(d, "harness", "it can be CUDA only if the source is");
    return of_harness != LANGUAGE_NONE ||
           document_refuse(d, "harness", "%s is not %s", *k->harness.at, kinds);
}

static bool read_build(kernel_description *k) {
    const document *d = &k->document;
    const char *device = k->language == LANGUAGE_CUDA ? "cuda" : "cpu";
    if (!json_object_get(d->json, "options"))
        texts_add(&k->options, "-O2");
    if (!document_text(d, "compiler", false, &k->compiler) ||
        !document_text(d, "compiler_version", false, &k->compiler_version) ||
        !document_texts(d, "options", false, &k->options) ||
        !document_texts(d, "definitions", false, &k->definitions) ||
        !document_texts(d, "includes", false, &k->includes) ||
        !document_texts(d, "libraries", false, &k->libraries) ||
        !document_texts(d, "depends", false, &k->depends) ||
        !document_text(d, "device", false, &device))
        return false;
    k->device = strcasecmp(device, "cuda") == 0 ? ELT_DEVICE_CUDA : ELT_DEVICE_CPU;
    return k->device == ELT_DEVICE_CUDA || strcasecmp(device, "cpu") == 0 ||
           document_refuse(d, "device", "it must be cpu or cuda, not '%s'", device);
}

/* nvcc splits its options at commas, and hands them to a shell. */
static bool check_values(const kernel_description *k) {
    const knob_list *knobs = &k->space.knobs;
    FOR_EACH (const knob, each, knobs->items, knobs->count)
        for (size_t i = 0; k->language == LANGUAGE_CUDA && i < each->count; i++)
            if (strpbrk(each->values[i], "\"'`$\\,;"))
                return document_refuse(&k->document, "knobs", "nvcc cannot be given %s=%s as text",
                                       each->name, each->values[i]);
    return true;
}

bool description_read(const char *path, kernel_description *k) {
    static const char *const keys[] = {
        "format",  "version",     "name",     "source",    "header",
        "harness", "reference",   "device",   "knobs",     "constraints",
        "default", "sizes",       "shapes",   "compiler",  "compiler_version",
        "options", "definitions", "includes", "libraries", "depends",
        NULL};
    *k = (kernel_description){0};
    const document *d = &k->document;
    return document_open(&k->document, path, keys) && read_format(d) && read_names(k) &&
           read_shapes(k) && read_sources(k) && read_build(k) && document_space(d, &k->space) &&
           document_default(d, &k->space, &k->default_setting) && check_values(k);
}

void description_release(kernel_description *k) {
    text_list *const lists[] = {&k->sizes,   &k->options,  &k->definitions, &k->sources, &k->header,
                                &k->harness, &k->includes, &k->libraries,   &k->depends, &k->files};
    for (size_t i = 0; i < sizeof lists / sizeof(text_list *); i++)
        texts_release(lists[i]);
    space_release(&k->space);
    json_decref(k->document.json);
}

/* The longest of the knob's values that `text` starts with as whole words, or SIZE_MAX. */
static size_t leading_value(const knob *k, const char *text) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < k->count; i++) {
        const size_t length = strlen(k->values[i]);
        if (strncmp(text, k->values[i], length) == 0 && (!text[length] || text[length] == ' ') &&
            (found == SIZE_MAX || length > strlen(k->values[found])))
            found = i;
    }
    return found;
}

bool description_setting(const kernel_description *k, const char *text, setting_id *setting) {
    const knob_list *knobs = &k->space.knobs;
    *setting = 0;
    for (size_t i = 0; i < knobs->count; i++) {
        text += *text == ' ';
        const size_t length = identifier_length(text);
        char *name = strndup(text, length);
        const knob *named = name && text[length] == '=' ? knobs_find(knobs, name) : NULL;
        free(name);
        const size_t position = named ? leading_value(named, text + length + 1) : SIZE_MAX;
        if (position == SIZE_MAX)
            return false;
        *setting = knob_turn(named, *setting, position);
        text += length + 1 + strlen(named->values[position]);
    }
    return !*text;
}
