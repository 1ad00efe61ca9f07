#pragma once

#include <string.h>

#include "support/memory.h"
#include "tests/test.h"
#include "tuner/space/space.h"

/* A list of words and its length, as two arguments. */
#define WORDS(...) (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))

static inline void assert_fine(char *message) {
    if (message)
        fail_msg("%s", message);
}

static inline void assert_says(char *message, const char *part) {
    if (!message || !strstr(message, part))
        fail_msg("no '%s' in: %s", part, message ? message : "success");
    free(message);
}

/* A knob with the values 1 to `count`. */
static inline void add_range(knob_list *knobs, const char *name, size_t count) {
    SCOPED char **values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = format_text("%zu", i + 1);
    assert_fine(knobs_add(knobs, name, (const char *const *)values, count));
    for (size_t i = 0; i < count; i++)
        free(values[i]);
}

static inline int64_t knob_integer(const knob_space *space, size_t j, setting_id setting) {
    const knob *k = &space->knobs.items[j];
    return k->integers[knob_position(k, setting)];
}
