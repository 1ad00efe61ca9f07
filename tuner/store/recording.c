#include "tuner/store/recording.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "runtime/registry/rules.h"
#include "runtime/table/table.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/messages.h"

#define RECORD_FORMAT "elemtune-workload"
enum { RECORD_VERSION = 1, MOST_WARNINGS = 20 };

typedef struct {
    recording *recording;
    const char *path, *device;
    FILE *file;
    size_t records; /* begun so far; the runtime writes one a line */
    size_t row;     /* of the record's "calls", from 1 */
    json_t *said;   /* the warnings so far, as keys */
} reader;

static bool refuse(const reader *in, const char *reason) {
    cli_error("%s: record %zu: %s", in->path, in->records, reason);
    return false;
}

static bool refuse_key(const reader *in, const char *key, const char *wanted) {
    cli_error("%s: record %zu: row %zu of \"calls\": \"%s\" must be %s", in->path, in->records,
              in->row, key, wanted);
    return false;
}

/* The key may be absent if `text` holds a default. */
static bool read_text(const reader *in, const json_t *row, const char *key, const char **text) {
    const json_t *value = json_object_get(row, key);
    if (value)
        *text = json_string_value(value);
    return *text || refuse_key(in, key, "a string");
}

static bool read_count(const reader *in, const json_t *row, const char *key, double *count) {
    const json_t *value = json_object_get(row, key);
    *count = json_number_value(value);
    return (json_is_number(value) && *count >= 0 && *count <= 0x1p64 && *count == floor(*count)) ||
           refuse_key(in, key, "a whole number from 0 to 2^64");
}

/* Each is given once, as many rows tend to share a reason. */
__attribute__((format(printf, 2, 3))) static void warn(reader *in, const char *format, ...) {
    char text[256];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    if (json_object_get(in->said, text) || json_object_size(in->said) > MOST_WARNINGS)
        return;
    json_object_set_new_nocheck(in->said, text, json_true());
    cli_error("warning: %s: passing over %s", in->path,
              json_object_size(in->said) > MOST_WARNINGS ? "more, which is not listed"
                                                         : make_plain(text));
}

static void warn_of_unknown_key(reader *in, json_t *object, const char *const known[]) {
    const char *key = elt_unknown_key(object, known);
    if (key)
        warn(in, "the key \"%.64s\"", key);
}

/* A GPU's model may follow, as in a table. */
static bool device_named(const char *name, elt_device *device) {
    for (*device = ELT_DEVICE_CPU; (int)*device < ELT_DEVICE_COUNT; ++*device)
        if (strcasecmp(name, elt_device_name(*device)) == 0)
            return true;
    return elt_target_device(name, device);
}

static bool has_kernels(entry_key key) {
    ELT_FOR_EACH_VARIANT(v, key.op, key.dtype) {
        if (elt_variant_serves(v, key.tier))
            return true;
    }
    return false;
}

static void count_calls(recording *r, entry_key key, double from, double calls, double elements) {
    usage **u = &r->cells[key.op][key.dtype][key.tier];
    if (!*u)
        *u = allocate(1, sizeof **u);
    const int size_class = ilogb(fmin(fmax(from, 1), 0x1p63));
    (*u)->calls[size_class] += calls;
    (*u)->elements[size_class] += elements;
}

static bool add_row(reader *in, json_t *row) {
    static const char *const keys[] = {"op",   "dtype", "device",   "tier",
                                       "from", "calls", "elements", NULL};
    const char *op = NULL, *dtype = NULL, *device = "cpu", *tier = "accurate";
    double from, calls, elements;
    if (!read_text(in, row, "op", &op) || !read_text(in, row, "dtype", &dtype) ||
        !read_text(in, row, "device", &device) || !read_text(in, row, "tier", &tier) ||
        !read_count(in, row, "from", &from) || !read_count(in, row, "calls", &calls) ||
        !read_count(in, row, "elements", &elements))
        return false;
    entry_key key = {elt_op_named(op), elt_dtype_named(dtype), ELT_TIER_ACCURATE};
    elt_device kind;
    if (!elt_tier_named(tier, &key.tier))
        return refuse_key(in, "tier", "accurate, fast or reproducible");
    if (!device_named(device, &kind))
        return refuse_key(in, "device", "cpu, cuda or offload");
    warn_of_unknown_key(in, row, keys);

    if (strcmp(elt_device_name(kind), in->device) != 0)
        warn(in, "the calls for another device; tune them with --device %s", elt_device_name(kind));
    else if (key.op == ELT_OP_NONE || key.dtype == ELT_DTYPE_NONE)
        warn(in, "%.64s on %.64s, which is not registered; is a --plugin missing?", op, dtype);
    else if (!has_kernels(key))
        warn(in, "%s on %s, which has no kernels in the %s tier", op, dtype, tier);
    else if (calls == 0 || elements == 0)
        warn(in, "rows that count no calls or no elements");
    else
        count_calls(in->recording, key, from, calls, elements);
    return true;
}

static bool add_record(reader *in, json_t *record) {
    if (!json_is_object(record))
        return refuse(in, "it is an array, and a workload has one object on each line");
    if (!json_lower_keys(record))
        return refuse(in, JSON_KEY_TWICE);
    const json_t *calls = json_object_get(record, "calls");
    if (strcasecmp(json_text_at(record, "format"), RECORD_FORMAT) != 0)
        return refuse(in, "it is not a workload, as its \"format\" is not \"" RECORD_FORMAT
                          "\"; record one with ELEMTUNE_RECORD=FILE");
    if (json_number_at(record, "version") != RECORD_VERSION)
        return refuse(in, "its \"version\" is not the number 1, which this elemtune reads");
    if (!json_is_array(calls))
        return refuse(in, "\"calls\" must be an array");
    warn_of_unknown_key(in, record, (const char *const[]){"format", "version", "calls", NULL});
    for (in->row = 1; in->row <= json_array_size(calls); in->row++)
        if (!add_row(in, json_array_get(calls, in->row - 1)))
            return false;
    return true;
}

static bool read_records(reader *in) {
    while (json_has_more(in->file)) {
        in->records++;
        json_error_t error;
        json_auto_t *json =
            json_loadf(in->file, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &error);
        if (!json)
            return refuse(in, error.text);
        if (!add_record(in, json))
            return false;
    }
    if (in->records == 0 || ferror(in->file))
        cli_error("cannot read %s: %s", in->path,
                  ferror(in->file) ? strerror(errno) : "it is empty");
    return in->records > 0 && !ferror(in->file);
}

recording *recording_read(const char *path, const char *device) {
    reader in = {.path = path, .device = device, .file = fopen(path, "re")};
    if (!in.file) {
        cli_error("cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    in.recording = allocate(1, sizeof *in.recording);
    in.said = json_object();
    const bool fine = read_records(&in);
    json_decref(in.said);
    fclose(in.file);
    if (fine)
        return in.recording;
    recording_free(in.recording);
    return NULL;
}

void recording_free(recording *r) {
    for (elt_op op = 1; r && op < elt_op_end(); op++)
        for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++)
            for (size_t tier = 0; tier < ELT_TIER_COUNT; tier++)
                free(r->cells[op][dtype][tier]);
    free(r);
}
