#include "gate/results/result_row.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "runtime/base/error.h"

#define FAULT(...) elt_fail(ELT_ERROR_ARGUMENT, __VA_ARGS__)

/* What old versions got by rounding NaN to an integer. */
#define ROUNDED_NAN (-0x1p63)

static const char *text_of(const json_t *object, const char *key, const char *otherwise) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

static double number_of(const json_t *object, const char *key, double otherwise) {
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : otherwise;
}

static elt_status read_times(const json_t *entry, const char *clock, result_row *r) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    const double time = number_of(entry, clock, -1);
    if (time < 0 && time != ROUNDED_NAN)
        return FAULT("\"%s\" must be a number of 0 or more", clock);
    /* The first version wrote no unit. */
    const char *unit = text_of(entry, "time_unit", json_object_get(entry, "time_unit") ? "" : "ns");
    double scale = 1;
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (strcasecmp(unit, units[i]) == 0) {
            r->ns = scale * fmax(time, 0);
            r->cpu_ns = scale * number_of(entry, "cpu_time", 0);
            return r->ns < 1e30 ? ELT_OK : FAULT("\"%s\" is too large to be a time", clock);
        }
        scale *= 1000;
    }
    return FAULT("\"time_unit\" must be ns, us, ms or s, not \"%s\"", unit);
}

static row_kind kind_of_statistic(const char *statistic) {
    static const char *const names[] = {
        [MEAN] = "mean", [MEDIAN] = "median", [DEVIATION] = "stddev"};
    for (row_kind kind = MEAN; kind < OTHER_STATISTIC; kind++)
        if (strcasecmp(statistic, names[kind]) == 0)
            return kind;
    return OTHER_STATISTIC;
}

static bool has_name(const json_t *entry, const char *stem, size_t length, const char *suffix) {
    const char *name = text_of(entry, "name", "");
    return strncmp(name, stem, length) == 0 && strcmp(name + length, suffix) == 0;
}

/* A benchmark's own name may end in _mean or _max too. But its rows repeat, and a statistic comes
 * once, with the usual ones beside it. */
static bool is_among_statistics(const json_t *entries, size_t index, const char *name,
                                size_t length) {
    enum { REACH = 8 };
    if (has_name(json_array_get(entries, index - 1), name, length, name + length) ||
        has_name(json_array_get(entries, index + 1), name, length, name + length))
        return false;
    bool mean = false, deviation = false;
    for (size_t i = index < REACH ? 0 : index - REACH; i <= index + REACH; i++) {
        mean |= has_name(json_array_get(entries, i), name, length, "_mean");
        deviation |= has_name(json_array_get(entries, i), name, length, "_stddev");
    }
    return mean && deviation;
}

/* Before 1.5, only its name's suffix tells a statistic. This gives it the later fields. */
static void name_old_statistic(const json_t *entries, size_t index, json_t *entry) {
    const char *name = text_of(entry, "name", ""), *suffix = strrchr(name, '_');
    const char *type = text_of(entry, "run_type", NULL);
    if (!suffix || json_object_get(entry, "aggregate_name"))
        return;
    const size_t length = (size_t)(suffix - name);
    const bool is_fit = strcmp(suffix, "_BigO") == 0 || strcmp(suffix, "_RMS") == 0;
    if (type ? strcasecmp(type, "aggregate") == 0
             : is_fit || is_among_statistics(entries, index, name, length)) {
        json_object_set_new(entry, "aggregate_name", json_string(suffix + 1));
        json_object_set_new(entry, "run_name", json_stringn(name, length));
        json_object_del(entry, "iterations"); /* not yet the number of repetitions */
    }
}

elt_status result_row_read(const json_t *entries, size_t index, const char *clock, result_row *r) {
    json_t *entry = json_array_get(entries, index);
    name_old_statistic(entries, index, entry);
    *r = (result_row){.position = index};
    const char *name = text_of(entry, "name", NULL);
    if (!name)
        return FAULT("it has no \"name\"");
    const char *statistic = text_of(entry, "aggregate_name", NULL);
    r->kind = statistic ? kind_of_statistic(statistic) : REPETITION;
    r->name = statistic ? text_of(entry, "run_name", name) : name;
    r->restarts = number_of(entry, "repetition_index", -1) == 0;
    r->family = number_of(entry, "family_index", -1);
    r->instance = number_of(entry, "per_family_instance_index", -1);
    r->iterations = number_of(entry, "iterations", 0);
    r->repetitions = number_of(entry, "repetitions", 0);
    if (r->repetitions == 0) /* as in 1.5, where a statistic has their number as its iterations */
        r->repetitions = r->iterations;
    r->failed = json_is_true(json_object_get(entry, "error_occurred"));
    if (r->failed)
        r->skipped = text_of(entry, "error_message", "it failed");
    else if (json_is_true(json_object_get(entry, "skipped")))
        r->skipped = text_of(entry, "skip_message", "it was skipped");
    return r->skipped || r->kind == OTHER_STATISTIC ? ELT_OK : read_times(entry, clock, r);
}
