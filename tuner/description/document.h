/* The JSON of a description, and the keys that sweeps share with it. Functions that fail have said
 * on stderr which key is wrong. */
#pragma once

#include <jansson.h>

#include "support/text_list.h"
#include "tuner/space/space.h"

typedef struct {
    const char *path;
    json_t *json; /* an object, whose own keys are in lower case */
} document;

/* `keys` are all that it may have, ended by NULL. Release the JSON either way. */
bool document_open(document *d, const char *path, const char *const keys[]);

/* Always false. */
bool document_refuse(const document *d, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A key that is absent and not required adds nothing. A lone string counts as a list of one. */
bool document_texts(const document *d, const char *key, bool required, text_list *texts);
/* Such a key leaves `text` as it was. */
bool document_text(const document *d, const char *key, bool required, const char **text);

/* From "knobs" and "constraints". Release the space either way. */
bool document_space(const document *d, knob_space *space);
bool document_default(const document *d, const knob_space *space, setting_id *setting);
