/* The description of a user's kernel, NAME.kernel. docs/formats.md defines the file. */
#pragma once

#include "tuner/description/document.h"
#include "tuner/description/shapes.h"

typedef enum { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_CUDA, LANGUAGE_NONE } language;

/* By the file's extension; and the usual extension, with its dot. */
language language_of(const char *path);
const char *language_extension(language l);

typedef struct {
    document document;
    const char *name;
    const char *reference, *compiler, *compiler_version; /* or NULL */
    language language;
    elt_device device;
    knob_space space;
    setting_id default_setting;
    text_list sizes; /* their names */
    shape_list shapes;
    text_list options, definitions;
    /* Paths, as written until description_open makes them absolute. */
    text_list sources, header, harness, includes, libraries, depends;

    /* From description_open. */
    text_list files; /* all that the hash covers */
    uint64_t code;
} kernel_description;

/* It looks at no other file. On failure it has said why, naming the key. Release it either way. */
bool description_read(const char *path, kernel_description *k);
void description_release(kernel_description *k);

/* The setting that setting_text spelt so, with its knobs in any order. */
bool description_setting(const kernel_description *k, const char *text, setting_id *setting);
