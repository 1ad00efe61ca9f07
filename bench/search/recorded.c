#include "bench/search/recorded.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <strings.h>

#include "support/list.h"
#include "tuner/strategy/outcomes.h"

typedef struct {
    size_t knobs, rows;
    json_t **values;     /* for each knob, an object from its values to their positions */
    uint32_t *positions; /* for each row and knob */
} table;

static char *trim_end(char *text) {
    for (char *end = text + strlen(text); end > text && strchr(" \t\r\n", end[-1]);)
        *--end = '\0';
    return text;
}

/* Cuts the next column off a line, without the spaces around it. */
static char *next_column(char **rest) {
    char *column = strsep(rest, "\t");
    return trim_end(column + strspn(column, " "));
}

static size_t count_tabs(const char *line) {
    size_t tabs = 0;
    for (; *line; line++)
        tabs += *line == '\t';
    return tabs;
}

static char *read_header(table *t, const char *line) {
    t->knobs = count_tabs(line);
    t->values = allocate(t->knobs, sizeof(json_t *));
    for (size_t j = 0; j < t->knobs; j++)
        t->values[j] = json_object();
    return t->knobs ? NULL
                    : format_text("the header needs a knob and the time, with a tab between");
}

static uint32_t position_of(json_t *values, const char *value) {
    if (!json_object_get(values, value))
        json_object_set_new_nocheck(values, value,
                                    json_integer((json_int_t)json_object_size(values)));
    return (uint32_t)json_integer_value(json_object_get(values, value));
}

static char *read_row(table *t, recorded_space *recorded, char *line) {
    if (count_tabs(line) != t->knobs)
        return format_text("the header has %zu columns, and this row has %zu", t->knobs + 1,
                           count_tabs(line) + 1);
    if (t->rows == SPACE_MAX_SETTINGS)
        return format_text("a space has at most %d settings", SPACE_MAX_SETTINGS);
    t->positions = make_room(t->positions, t->rows, t->knobs * sizeof *t->positions);
    for (size_t j = 0; j < t->knobs; j++) {
        const char *value = next_column(&line);
        if (!*value)
            return format_text("column %zu is empty", j + 1);
        t->positions[t->rows * t->knobs + j] = position_of(t->values[j], value);
    }
    char *text = next_column(&line), *end;
    double time = strtod(text, &end);
    if (!strcasecmp(text, "failed"))
        time = OUTCOME_FAILED;
    else if (end == text || *end || !isfinite(time) || time < 0)
        return format_text("\"%.40s\" is neither a time nor \"failed\"", text);
    recorded->rows = make_room(recorded->rows, t->rows, sizeof *recorded->rows);
    recorded->rows[t->rows] = (recorded_row){.number = t->rows, .time = time};
    t->rows++;
    return NULL;
}

static char *read_table(table *t, recorded_space *recorded, FILE *file) {
    char *text = NULL, *cause = NULL;
    size_t capacity = 0, number = 0;
    while (!cause && getline(&text, &capacity, file) >= 0) {
        char *rest = trim_end(text);
        if (!number)
            rest += strspn(rest, "\xef\xbb\xbf"); /* a byte order mark */
        for (; rest && !cause; number++) {
            char *line = trim_end(strsep(&rest, "\r"));
            if (*line)
                cause = t->values ? read_row(t, recorded, line) : read_header(t, line);
        }
    }
    char *error = cause          ? format_text("line %zu: %s", number, cause)
                  : ferror(file) ? format_text("%s", strerror(errno))
                  : !t->rows     ? format_text("it has no settings")
                                 : NULL;
    free(cause);
    free(text);
    return error;
}

/* Knobs are named for their columns, so the strategy sees no name and a header may say anything. */
static char *add_knob(knob_list *knobs, json_t *values) {
    const char **words = allocate(json_object_size(values), sizeof *words), *word;
    json_t *position;
    json_object_foreach(values, word, position) words[json_integer_value(position)] = word;
    char *name = format_text("column_%zu", knobs->count + 1);
    char *error = knobs_add(knobs, name, words, json_object_size(values));
    free(name);
    free(words);
    return error;
}

static char *make_space(recorded_space *recorded, const table *t) {
    knob_space *space = &recorded->space;
    recorded_row *rows = recorded->rows;
    for (size_t j = 0; j < t->knobs; j++) {
        char *error = add_knob(&space->knobs, t->values[j]);
        if (error)
            return error;
        for (size_t i = 0; i < t->rows; i++)
            rows[i].setting += t->positions[i * t->knobs + j] * space->knobs.items[j].stride;
    }
    qsort(rows, t->rows, sizeof *rows, setting_compare); /* a row starts with its setting */
    space->settings = allocate(t->rows, sizeof *space->settings);
    for (size_t i = 0; i < t->rows; i++) {
        if (i && rows[i].setting == rows[i - 1].setting)
            return format_text("rows %zu and %zu, counted from 0, have the same setting",
                               rows[i - 1].number, rows[i].number);
        space->settings[space->count++] = rows[i].setting;
    }
    return NULL;
}

char *recorded_read(recorded_space *recorded, const char *path) {
    *recorded = (recorded_space){0};
    FILE *file = fopen(path, "r");
    if (!file)
        return format_text("%s", strerror(errno));
    table t = {0};
    char *error = read_table(&t, recorded, file);
    fclose(file);
    if (!error)
        error = make_space(recorded, &t);
    for (size_t j = 0; j < t.knobs; j++)
        json_decref(t.values[j]);
    free(t.values);
    free(t.positions);
    return error;
}

void recorded_release(recorded_space *recorded) {
    space_release(&recorded->space);
    free(recorded->rows);
}
