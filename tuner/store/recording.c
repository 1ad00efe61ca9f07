#include "tuner/store/recording.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "runtime/registry/rules.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/messages.h"

#define RECORD_FORMAT "elemtune-workload"
enum { RECORD_VERSION = 1 };

typedef struct {
    recording *recording;
    const char *path, *device;
    FILE *file;
    size_t records; /* begun so far; the runtime writes one a line */
    size_t row;     /* of the record's "calls", from 1 */
    bool warned;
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

static void warn_of_unknown(reader *in, const char *op, const char *dtype) {
    if (in->warned)
        return;
    in->warned = true;
    char *example = format_text("%.64s on %.64s", op, dtype);
    cli_error(
        "warning: %s: passing over what is not registered, such as %s; is a --plugin missing?",
        in->path, make_plain(example));
    free(example);
}

static bool add_row(reader *in, const json_t *row) {
    const char *op = NULL, *dtype = NULL, *device = "cpu", *tier = "accurate";
    double from, calls, elements;
    if (!read_text(in, row, "op", &op) || !read_text(in, row, "dtype", &dtype) ||
        !read_text(in, row, "device", &device) || !read_text(in, row, "tier", &tier) ||
        !read_count(in, row, "from", &from) || !read_count(in, row, "calls", &calls) ||
        !read_count(in, row, "elements", &elements))
        return false;
    contest s = {elt_op_named(op), elt_dtype_named(dtype), ELT_TIER_ACCURATE};
    if (!elt_tier_named(tier, &s.tier))
        return refuse_key(in, "tier", "accurate, fast or reproducible");
    if (strcasecmp(device, in->device) != 0 || calls == 0 || elements == 0)
        return true;
    if (s.op == ELT_OP_NONE || s.dtype == ELT_DTYPE_NONE) {
        warn_of_unknown(in, op, dtype);
        return true;
    }
    usage **u = &in->recording->cells[s.op][s.dtype][s.tier];
    if (!*u)
        *u = allocate(1, sizeof **u);
    const int size_class = ilogb(fmin(fmax(from, 1), 0x1p63));
    (*u)->calls[size_class] += calls;
    (*u)->elements[size_class] += elements;
    return true;
}

static bool add_record(reader *in, const json_t *record) {
    const json_t *calls = json_object_get(record, "calls");
    if (strcasecmp(json_text_at(record, "format"), RECORD_FORMAT) != 0)
        return refuse(in, "it is not a workload, as its \"format\" is not \"" RECORD_FORMAT
                          "\"; record one with ELEMTUNE_RECORD=FILE");
    if (json_number_at(record, "version") != RECORD_VERSION)
        return refuse(in, "its \"version\" is not one that this elemtune reads; record it again");
    if (!json_is_array(calls))
        return refuse(in, "\"calls\" must be an array");
    for (in->row = 1; in->row <= json_array_size(calls); in->row++)
        if (!add_row(in, json_array_get(calls, in->row - 1)))
            return false;
    return true;
}

static bool read_records(reader *in) {
    while (json_has_more(in->file)) {
        in->records++;
        json_error_t error;
        json_t *json = json_loadf(in->file, JSON_DISABLE_EOF_CHECK, &error);
        if (!json)
            return refuse(in, error.text);
        json_t *record = json_lower_keys(json);
        const bool fine = add_record(in, record);
        json_decref(record);
        json_decref(json);
        if (!fine)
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
    const bool fine = read_records(&in);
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
